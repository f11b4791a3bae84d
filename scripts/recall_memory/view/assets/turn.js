// One turn: a row that opens into everything that was said and done.

const SPEAKERS = new Map([
  ["reply", "Agent"],
  ["plan", "Approved plan"],
  ["tasks", "Task list"],
]);
const ACTIONS = new Map([
  ["read", "Read"],
  ["changed", "Changed"],
  ["command", "Ran"],
  ["task", "Task"],
  ["commit", "Committed"],
  ["pull-request", "Opened"],
  ["interrupt", "Interrupted"],
  ["error", "Error"],
]);
const TITLE_CHARS = 120;
const PROSE_CHARS = 4000;
const ACTION_CHARS = 300;

const isUsers = (kind) => kind === "prompt" || kind === "answer";
const isFile = (kind) => kind === "read" || kind === "changed";
const badge = (tone, label) => element(`span.badge.${tone}`, label);

/** `look` has the `pattern` to mark, the `day` that the turn is listed under, and `onFile`. */
function turnNode(turn, look) {
  const otherDay = turn.day !== look.day && element("span", asShortDay(turn.date));
  const summary = [
    element("time", otherDay, asTime(turn.date)),
    element("span.gist", title(turn, look.pattern), preview(turn, look.pattern)),
    element("span.badges", turnBadges(turn)),
  ];
  const node = disclosure("turn", summary, () => turnBody(turn, look));
  node.classList.toggle("failed", turn.failures > 0);
  node.classList.toggle("undone", turn.undone);
  node.dataset.ref = turn.ref;
  return node;
}

function title(turn, pattern) {
  const [prompt] = turn.texts("prompt");
  if (opensBriefly(turn)) return element("span.prompt.whole", marked(prompt, pattern));
  if (prompt) return element("span.prompt", marked(excerpt(prompt, pattern), pattern));
  const absent = turn.by === "harness" ? "Started by the harness" : "No prompt";
  return element("span.prompt.absent", absent);
}

/** Whether the row holds the whole prompt, so that the body need not repeat it. */
function opensBriefly(turn) {
  const [kind, text] = turn.events[0] ?? [];
  return kind === "prompt" && text.length <= TITLE_CHARS && !text.includes("\n");
}

/** The text, besides the prompt, that matches the most words; or the agent's last words. */
function preview(turn, pattern) {
  const [prompt] = turn.texts("prompt");
  let text = turn.texts("reply", "error").at(-1);
  let most = 1;
  for (const other of pattern ? turn.allTexts() : []) {
    const found = other.split(pattern).filter((_, i) => i % 2);
    const words = new Set(found.map((word) => word.toLowerCase())).size;
    if (other !== prompt && words >= most) [text, most] = [other, words];
  }
  return text && element("span.preview", marked(excerpt(withoutMarkup(text), pattern), pattern));
}

function turnBadges(turn) {
  const files = distinct(turn.texts("changed")).length;
  const commits = turn.texts("commit").length;
  return [
    turn.author && badge("author", turn.author),
    turn.undone && badge("warning", "Undone"),
    turn.by === "script" && badge("plain", "Script"),
    turn.texts("interrupt").length && badge("plain", "Interrupted"),
    files && badge("plain", counted(files, "file")),
    commits && badge("good", counted(commits, "commit")),
    turn.failures && badge("bad", `${turn.failures} failed`),
  ];
}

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
  const place = [asDay(turn.date), turn.harness, turn.branch].filter(Boolean).join(" · ");
  const command = element("code", `recall get ${turn.ref}`);
  body.append(element("footer", element("span", place), turnLink(turn.ref, "Link"), command));
  return body;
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
  const verbatim = (part) => element("p", marked(part, pattern));
  const render = isUsers(kind) ? verbatim : (part) => markdown(part, pattern);
  return element(
    isUsers(kind) ? "div.speech.user" : "div.speech",
    name && element("p.speaker", name),
    question && element("p.question", inline(question, pattern)),
    folded(text, PROSE_CHARS, pattern, render),
  );
}

function action(run, turn, { pattern, onFile }) {
  const [[kind, text, detail, status]] = run;
  const fileButton = (path) =>
    Object.assign(button("file", marked(path, pattern), () => onFile(path)), {
      title: "Show the turns with this file",
    });
  const what = isFile(kind)
    ? element("div.files", distinct(run.map(([, path]) => path)).map(fileButton))
    : folded(kind === "task" ? taskTitle(text, turn) : text, ACTION_CHARS, pattern, (part) =>
        element("p", marked(part, pattern), statusBadge(status)),
      );
  const failed = isFailure(run[0]);
  return element(
    failed ? "div.action.failed" : "div.action",
    element("span.verb", failed && kind === "command" ? "Failed" : (ACTIONS.get(kind) ?? kind)),
    element("div", what, detail && element("pre", marked(detail, pattern))),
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
  if (text.length < limit * 1.5 || pattern?.test(text.slice(limit - 40))) {
    return element("div", render(text));
  }
  const unfold = () => {
    const whole = Object.assign(element("div", render(text)), { tabIndex: -1 });
    start.replaceWith(whole);
    whole.focus({ preventScroll: true });
  };
  const label = `Show all ${counted(text.length, "character")}`;
  const start = element("div", render(`${text.slice(0, limit)}…`), button("link", label, unfold));
  return start;
}
