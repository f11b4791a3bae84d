// A turn's row, which opens into its body.

const TITLE_CHARS = 120;

/** `look` has the filters' `values` and `pattern`, the `day` that it is listed under, and handlers. */
function turnNode(turn, look) {
  let { pattern } = look;
  const otherDay = turn.day !== look.day && element("span", asShortDay(turn.date));
  const summary = [
    element("time", otherDay, asTime(turn.date)),
    element("span.gist", title(turn, pattern), preview(turn, pattern)),
    element("span.badges", turnBadges(turn, look.values)),
  ];
  const node = disclosure("turn", summary, () => turnBody(turn, { ...look, pattern }));
  node.classList.toggle("failed", turn.failures > 0);
  node.classList.toggle("undone", turn.undone);
  node.dataset.ref = turn.ref;
  node.turn = turn;
  /** Marks another pattern than the filters' in a turn that has not been opened yet. */
  node.markInstead = (other) => {
    pattern = other;
    const gist = [title(turn, opensBriefly(turn) && other), preview(turn)];
    node.querySelector(".gist").replaceChildren(...gist.filter(Boolean));
  };
  return node;
}

function title(turn, pattern) {
  const [prompt] = turn.texts("prompt");
  if (opensBriefly(turn)) return marked(element("span.prompt.whole", prompt), pattern);
  if (prompt) return marked(element("span.prompt", excerpt(prompt, pattern)), pattern);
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
    const found = other.match(pattern) ?? [];
    const words = new Set(found.map((word) => word.toLowerCase())).size;
    if (other !== prompt && words >= most) [text, most] = [other, words];
  }
  if (!text) return null;
  const isMarkdown = turn.texts("reply", "plan").includes(text);
  const line = excerpt(isMarkdown ? withoutMarkup(text) : text, pattern);
  return marked(element("span.preview", line), pattern);
}

function turnBadges(turn, values) {
  const use = values.file && turn.useOf(values);
  const files = distinct(turn.texts("changed")).length;
  const commits = turn.texts("commit").length;
  return [
    use === "changed" && badge("good", "Changed it"),
    use === "read" && badge("plain", "Only read it"),
    turn.author && badge("author", turn.author),
    turn.undone && badge("warning", "Undone"),
    turn.by === "script" && badge("plain", "Script"),
    turn.texts("interrupt").length && badge("plain", "Interrupted"),
    files && badge("plain", `${counted(files, "file")} changed`),
    commits && badge("good", counted(commits, "commit")),
    turn.failures && badge("bad", `${turn.failures} failed`),
  ];
}
