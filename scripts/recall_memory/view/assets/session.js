// A session's row: its title, its outcome, and when and where it worked.

const TICKS = 40;

function sessionSummary(shown, day) {
  const all = shown[0].siblings;
  const [first, last] = [all[0], all.at(-1)];
  const when = (turn) => (turn.day === day ? "" : `${asShortDay(turn.date)} `) + asTime(turn.date);
  const share = shown.length < all.length ? `${numbers.format(shown.length)} of ` : "";
  const branches = distinct(all.map((turn) => turn.branch));
  const failing = all.filter((turn) => turn.failures).length;
  return [
    element("span.title", withoutMarkup(first.outline.title) || "An untitled session"),
    ticks(all),
    first.outline.outcome && element("span.result", withoutMarkup(first.outline.outcome)),
    element(
      "span.facts",
      first.author && badge("author", first.author),
      element("span", distinct([when(first), when(last)]).join(" – ")),
      element("span", share + counted(all.length, "turn")),
      failing && element("span.failing", `${numbers.format(failing)} with failures`),
      element("span", first.harness),
      branches.slice(-2).map((branch) => element("span.branch", branch)),
      branches.length > 2 && element("span", `+${branches.length - 2}`),
    ),
  ];
}

/** A session's shape at a glance: a tick for each turn, or for each few of a long one. */
function ticks(turns) {
  const size = Math.ceil(turns.length / TICKS);
  const strip = element("span.ticks");
  for (let start = 0; start < turns.length; start += size) {
    const some = turns.slice(start, start + size);
    const tick = element(some.some((turn) => turn.failures) ? "i.failed" : "i");
    const events = Math.max(...some.map((turn) => turn.events.length));
    tick.style.height = `${Math.min(2 + 2.2 * Math.log2(1 + events), 18)}px`;
    strip.append(tick);
  }
  return strip;
}
