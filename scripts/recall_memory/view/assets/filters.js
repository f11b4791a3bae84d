// The controls above the timeline.

const SUGGESTED_FILES = 300;
const MENUS = ["branch", "harness", "who"];
const CONTROLS = ["text", "file", "use", ...MENUS];

class Filters {
  #day = 0;
  #typingIn = null;

  constructor(log, onChange) {
    Object.assign(this, { log, onChange });
    for (const name of MENUS) {
      const latestFirst = distinct(log.turns.map((turn) => turn[name]).reverse());
      for (const value of latestFirst) byId(name).add(new Option(excerpt(value, null, 60), value));
    }
    byId("who").hidden = !log.turns.some((turn) => turn.author);
    byId("file").addEventListener("focus", () => suggestFiles(log.turns), { once: true });
    byId("filters").addEventListener("input", ({ target }) => this.#onInput(target));
    byId("filters").addEventListener("focusout", () => (this.#typingIn = null));
    byId("clear").onclick = () => this.clear();
    byId("day").onclick = () => this.toggleDay(this.#day);
  }

  /** The controls as they stand, for the address. */
  get fields() {
    return {
      ...Object.fromEntries(CONTROLS.map((name) => [name, byId(name).value])),
      failures: Number(byId("failures").checked),
      day: this.#day,
    };
  }

  /** What they ask of a turn. The whole path of a file means that file alone. */
  get values() {
    const { text, file, ...others } = this.fields;
    const path = file.trim().toLowerCase().replace(DOUBLE_QUOTES, "");
    const isWholePath = path !== "" && this.log.paths.has(path);
    return { ...others, words: wordsOf(text), file: path, isWholePath };
  }

  get areSet() {
    const { words, ...others } = this.values;
    return words.length > 0 || Object.values(others).some(Boolean);
  }

  /** Sets the controls from `fields`. A menu that lacks its value is left unset. */
  restore(fields) {
    for (const name of CONTROLS) {
      byId(name).value = fields[name] ?? "";
      if (byId(name).selectedIndex < 0) byId(name).value = "";
    }
    byId("failures").checked = Boolean(fields.failures);
    this.#day = Number(fields.day) || 0;
    this.#typingIn = null;
  }

  /** Brings the controls that only show a state up to date. */
  refresh() {
    const focused = document.activeElement;
    for (const name of ["use", ...MENUS]) byId(name).classList.toggle("set", byId(name).value !== "");
    byId("whole-path").hidden = !this.values.isWholePath;
    byId("clear").hidden = !this.areSet;
    byId("day").hidden = !this.#day;
    byId("day").textContent = asDay(dateOf(this.#day));
    // A button that hides itself would take the focus with it.
    if (focused.hidden) byId("text").focus({ preventScroll: true });
  }

  toggleDay(day) {
    this.#day = day === this.#day ? 0 : day;
    this.onChange();
  }

  onlyFile(file) {
    this.restore({ file });
    byId("file").focus();
    this.onChange();
  }

  clear() {
    this.restore({});
    this.onChange();
  }

  #onInput(control) {
    const isContinued = control === this.#typingIn;
    this.#typingIn = control.type === "search" ? control : null;
    this.onChange({ isContinued });
  }
}

function suggestFiles(turns) {
  const uses = groupBy(turns.flatMap((turn) => turn.texts("read", "changed")), (path) => path);
  const commonest = [...uses].sort(([, a], [, b]) => b.length - a.length).slice(0, SUGGESTED_FILES);
  byId("files").append(...commonest.map(([path]) => new Option(path)));
}
