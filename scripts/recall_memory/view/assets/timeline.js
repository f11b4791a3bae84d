// The sessions, latest first, under their days.

const FIRST_MATCHES = 4;
const LAST_TURNS = 10;

class Timeline {
  #sessions = [];
  #pager;
  #nearEnd = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && this.#extend(),
    { rootMargin: "600px" },
  );

  /** `handlers` are `onFile(path)`, `onOpen(ref)` and `onWiden(ref)`, which leaves the filters. */
  constructor(node, handlers) {
    Object.assign(this, { node, handlers });
    node.addEventListener("click", ({ target }) => this.#onToggle(target.closest("summary")));
  }

  /** When `isFiltered`, every session is open at its matches. Otherwise only the latest is. */
  show(sessions, values, isFiltered) {
    const look = { ...this.handlers, values, pattern: patternFor(values), isFiltered };
    this.#sessions = sessions;
    this.#pager = new Pager(sessions, {
      render: (turns, index) => this.#entry(turns, index, look),
      before: (count) => counted(count, "newer session"),
      after: (count) => counted(count, "older session"),
      size: isFiltered ? FIRST_MATCHES : PAGE_SIZE,
    });
    const nothing = isFiltered ? "No turn passes these filters." : "No turn is logged yet.";
    this.node.replaceChildren(sessions.length ? this.#pager.node : element("p.empty", nothing));
    this.#watchEnd();
  }

  /** Opens a turn that the filters keep, and goes to what the pattern `quoted` finds in it. */
  reveal(turn, quoted) {
    const node = this.#nodeOf(turn);
    node.classList.add("target");
    if (quoted) node.markInstead(quoted);
    node.expand();
    node.scrollIntoView();
    node.firstChild.focus({ preventScroll: true });
    const mark = quoted && bestMark(node);
    if (mark && mark.getBoundingClientRect().bottom > innerHeight * 0.75) {
      mark.scrollIntoView({ block: "center" });
    }
  }

  /** The turn's or session's row that has the focus, for `returnTo`. */
  focusedRow() {
    return document.activeElement.closest("#timeline details, #timeline");
  }

  /** Focuses what stands for `row` now: its turn, else its session, else the first row. */
  returnTo(row) {
    const siblings = row.turn?.siblings ?? row.siblings;
    const index = this.#sessions.findIndex(([first]) => first.siblings === siblings);
    let node = this.node;
    if (this.#sessions[index]?.includes(row.turn)) {
      node = this.#nodeOf(row.turn);
      if (row.open) {
        node.expand();
        this.handlers.onOpen(row.turn.ref);
      }
    } else if (index >= 0) {
      node = this.#pager.reveal(index);
    }
    const summary = node.querySelector("summary") ?? this.node;
    summary.focus({ preventScroll: true });
    summary.scrollIntoView({ block: "nearest" });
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

  #nodeOf(turn) {
    const index = this.#sessions.findIndex(([first]) => first.siblings === turn.siblings);
    const session = this.#pager.reveal(index).querySelector(".session");
    session.expand();
    return session.pager.reveal(this.#sessions[index].indexOf(turn));
  }

  /** Tells which turn is the open one once the row with this summary has opened or closed. */
  #onToggle(summary) {
    const row = summary?.parentNode;
    if (row?.turn && !row.open) {
      this.handlers.onOpen(row.turn.ref);
    } else if (row?.open) {
      const open = this.node.querySelectorAll(".session[open] .turn[open]");
      const refs = [...open].filter((node) => !row.contains(node)).map((node) => node.turn.ref);
      if (!refs.includes(currentPlace().ref)) this.handlers.onOpen(refs.at(-1) ?? "");
    }
  }

  #extend() {
    this.#pager.grow(PAGE_SIZE / 2);
    this.#watchEnd();
  }

  #watchEnd() {
    this.#nearEnd.disconnect();
    this.#nearEnd.observe(this.#pager.forward);
  }

  #entry(turns, index, look) {
    const { isFiltered } = look;
    const listedUnder = (some) => look.values.day || some.at(-1).day;
    const day = listedUnder(turns);
    const session = disclosure("session", sessionSummary(turns, day), () => {
      session.pager = new Pager(turns, {
        render: (turn) => turnNode(turn, { ...look, day }),
        before: (count) => counted(count, "earlier turn"),
        after: (count) => counted(count, isFiltered ? "more matching turn" : "later turn"),
        // The latest session opens at its end, which is where the work stands.
        start: index || isFiltered ? 0 : Math.max(turns.length - LAST_TURNS, 0),
        size: isFiltered && turns.length > FIRST_MATCHES + 1 ? FIRST_MATCHES : PAGE_SIZE,
      });
      return session.pager.node;
    });
    session.siblings = turns[0].siblings;
    if (isFiltered || index === 0) session.expand();
    const opensDay = index === 0 || listedUnder(this.#sessions[index - 1]) !== day;
    return element("div.entry", opensDay && element("h2", day ? asDay(dateOf(day)) : "Undated"), session);
  }
}
