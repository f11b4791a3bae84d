// The sessions, latest first, under their days.

const FIRST_MATCHES = 4;
const LAST_TURNS = 10;
const TELLING_CHARS = 16;
const TICKS = 40;

class Timeline {
  #sessions = [];
  #pager;
  #nearEnd = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && this.#extend(),
    { rootMargin: "600px" },
  );

  constructor(node, onFile) {
    Object.assign(this, { node, onFile });
  }

  /** When `isFiltered`, every session is open at its matches. Otherwise only the latest is. */
  show(sessions, pattern, isFiltered) {
    this.#sessions = sessions;
    this.#pager = new Pager(sessions, {
      render: (turns, index) => this.#entry(turns, index, pattern, isFiltered),
      before: (count) => counted(count, "newer session"),
      after: (count) => counted(count, "older session"),
      size: isFiltered ? FIRST_MATCHES : PAGE_SIZE,
    });
    const nothing = isFiltered ? "No turn passes these filters." : "No turn is logged yet.";
    this.node.replaceChildren(sessions.length ? this.#pager.node : element("p.empty", nothing));
    this.#watchEnd();
  }

  /** Opens a turn and goes to it. Returns false if the filters hide it. */
  reveal(turn) {
    const index = this.#sessions.findIndex((turns) => turns.includes(turn));
    if (index < 0) return false;
    const session = this.#pager.reveal(index).querySelector(".session");
    session.expand();
    const node = session.pager.reveal(this.#sessions[index].indexOf(turn));
    this.node.querySelector(".target")?.classList.remove("target");
    node.classList.add("target");
    node.expand();
    node.scrollIntoView();
    node.firstChild.focus({ preventScroll: true });
    return true;
  }

  /** Moves the focus down or up a row. From elsewhere, it goes to the first row in sight. */
  step(by) {
    const focused = document.activeElement;
    const rows = [...this.node.querySelectorAll("summary, .more:not([hidden])")].filter(
      (row) => !row.matches(".session:not([open]) > div *"),
    );
    const current = rows.includes(focused) ? focused : focused.closest(".turn")?.firstChild;
    const top = byId("filters").getBoundingClientRect().bottom;
    const next = current
      ? rows[rows.indexOf(current) + by]
      : rows.find((row) => row.getBoundingClientRect().top >= Math.max(top, 0));
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
  }

  #extend() {
    this.#pager.grow(PAGE_SIZE / 2);
    this.#watchEnd();
  }

  #watchEnd() {
    this.#nearEnd.disconnect();
    this.#nearEnd.observe(this.#pager.forward);
  }

  #entry(turns, index, pattern, isFiltered) {
    const { day, date } = turns.at(-1);
    const look = { pattern, day, onFile: this.onFile };
    const session = disclosure("session", sessionSummary(turns, day), () => {
      session.pager = new Pager(turns, {
        render: (turn) => turnNode(turn, look),
        before: (count) => counted(count, "earlier turn"),
        after: (count) => counted(count, isFiltered ? "more matching turn" : "later turn"),
        // The latest session opens at its end, which is where the work stands.
        start: index || isFiltered ? 0 : Math.max(turns.length - LAST_TURNS, 0),
        size: isFiltered && turns.length > FIRST_MATCHES + 1 ? FIRST_MATCHES : PAGE_SIZE,
      });
      return session.pager.node;
    });
    if (isFiltered || index === 0) session.expand();
    const opensDay = this.#sessions[index - 1]?.at(-1).day !== day;
    return element("div.entry", opensDay && element("h2", asDay(date)), session);
  }
}

function sessionSummary(shown, day) {
  const all = shown[0].siblings;
  const [first, last] = [all[0], all.at(-1)];
  const when = (turn) => (turn.day === day ? "" : `${asShortDay(turn.date)} `) + asTime(turn.date);
  const share = shown.length < all.length ? `${numbers.format(shown.length)} of ` : "";
  const branches = distinct(all.map((turn) => turn.branch));
  const failing = all.filter((turn) => turn.failures).length;
  return [
    element("span.title", excerpt(sessionTitle(all))),
    ticks(all),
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

/** The first prompt that is long enough to name a subject, as "continue" is not. */
function sessionTitle(turns) {
  const prompts = turns.flatMap((turn) => (turn.undone ? [] : turn.texts("prompt")));
  const telling = prompts.find((prompt) => prompt.length >= TELLING_CHARS);
  return telling ?? prompts[0] ?? "A session without a prompt";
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
