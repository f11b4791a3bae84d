// The body of an open turn: everything that was said and done.

const SPEAKERS = new Map([
  ["reply", "Agent"],
  ["plan", "Approved plan"],
  ["tasks", "Task list"],
  ["pasted", "Pasted"],
  ["sent", "Sent by a program"],
]);
const ACTIONS = new Map([
  ["read", "Read"],
  ["changed", "Changed"],
  ["command", "Ran"],
  ["task", "Task"],
  ["commit", "Committed"],
  ["pull-request", "Opened"],
  ["interrupt", "Interrupted"],
  ["failure", "Failed"],
  ["title", "Titled"],
  ["error", "Error"],
]);
const PROSE_CHARS = 4000;
const ACTION_CHARS = 300;

const isUsers = (kind) => kind === "prompt" || kind === "answer";
const isVerbatim = (kind) => isUsers(kind) || kind === "pasted" || kind === "sent";
const isFile = (kind) => kind === "read" || kind === "changed";

function turnBody(turn, look) {
  const body = element("div.turn-body");
  let speaker = "";
  for (const run of runsOf(turn.events.slice(opensBriefly(turn) ? 1 : 0))) {
    const [kind] = run[0];
    if (isUsers(kind) || SPEAKERS.has(kind)) {
      const name = SPEAKERS.get(kind) ?? (turn.by === "script" ? "Script" : turn.who);
      body.append(speech(run[0], name !== speaker && name, look.pattern));
      speaker = name;
    } else {
      body.append(action(run, turn, look));
    }
  }
  body.append(turnFooter(turn, look));
  return body;
}

function turnFooter(turn, { isFiltered, onWiden }) {
  const hasHiddenNeighbours = isFiltered && turn.siblings.length > 1;
  return element(
    "footer",
    element("span", [asDay(turn.date), turn.harness, turn.branch].filter(Boolean).join(" · ")),
    hasHiddenNeighbours && button("link", "Show in its session", () => onWiden(turn.ref)),
    turnLink(turn, "Link"),
    element("code", `recall get ${turn.ref}`),
  );
}

/** Files that were read or changed one after another share a line. */
function runsOf(events) {
  const runs = [];
  for (const event of events) {
    const [kind] = event;
    if (isFile(kind) && runs.at(-1)?.[0][0] === kind) runs.at(-1).push(event);
    else runs.push([event]);
  }
  return runs;
}

function speech([kind, text, question], name, pattern) {
  const render = isVerbatim(kind) ? (part) => element("p", part) : markdown;
  return element(
    isVerbatim(kind) ? "div.speech.user" : "div.speech",
    name && element("p.speaker", name),
    question && marked(element("p.question", inline(question)), pattern),
    folded(text, PROSE_CHARS, pattern, render),
  );
}

function action(run, turn, { pattern, onFile }) {
  const [[kind, text, detail, status]] = run;
  const fileButton = (path) =>
    Object.assign(marked(button("file", path, () => onFile(path)), pattern), {
      title: "Show the turns with this file",
    });
  const what = isFile(kind)
    ? element("div.files", distinct(run.map(([, path]) => path)).map(fileButton))
    : folded(kind === "task" ? taskTitle(text, turn) : text, ACTION_CHARS, pattern, (part) =>
        element("p", part, statusBadge(status)),
      );
  const failed = isFailure(run[0]);
  return element(
    failed ? "div.action.failed" : "div.action",
    element("span.verb", failed && kind === "command" ? "Failed" : (ACTIONS.get(kind) ?? kind)),
    element("div", what, detail && folded(detail, ACTION_CHARS, pattern, (part) => element("pre", part))),
  );
}

function statusBadge(status) {
  return !["", "ok", "failed"].includes(status) && badge("plain", status.replaceAll("_", " "));
}

/** A change of status is logged as "#3" alone. */
function taskTitle(text, turn) {
  const earlier = turn.siblings.slice(0, turn.siblings.indexOf(turn) + 1);
  const tasks = earlier.flatMap((sibling) => sibling.texts("task"));
  return tasks.findLast((task) => task.startsWith(`${text} `)) ?? text;
}

/** The start of a long text, and a button for the rest. A match is never folded away. */
function folded(text, limit, pattern, render) {
  const rendered = (part, ...after) => element("div", marked(element("div.text", render(part)), pattern), after);
  const matches = pattern ? [...text.matchAll(pattern)] : [];
  if (text.length < limit * 1.5 || matches.some((match) => match.index + match[0].length > limit)) {
    return rendered(text);
  }
  const unfold = () => {
    const whole = Object.assign(rendered(text), { tabIndex: -1 });
    start.replaceWith(whole);
    whole.focus({ preventScroll: true });
  };
  const label = `Show all ${counted(text.length, "character")}`;
  const start = rendered(`${text.slice(0, limit)}…`, button("link", label, unfold));
  return start;
}
