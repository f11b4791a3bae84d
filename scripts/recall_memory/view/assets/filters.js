// The controls above the timeline.

const SUGGESTED_FILES = 300;
const MENUS = ["branch", "harness", "who"];

class Filters {
  #day = 0;

  constructor(turns, onChange) {
    this.onChange = onChange;
    for (const name of MENUS) {
      const latestFirst = distinct(turns.map((turn) => turn[name]).reverse());
      for (const value of latestFirst) byId(name).add(new Option(excerpt(value, null, 60), value));
    }
    byId("who").hidden = !turns.some((turn) => turn.author);
    byId("file").addEventListener("focus", () => suggestFiles(turns), { once: true });
    byId("filters").addEventListener("input", onChange);
    byId("clear").onclick = () => this.#dismiss(() => this.clear());
    byId("day").onclick = () => this.#dismiss(() => this.toggleDay(this.#day));
  }

  get values() {
    return {
      words: wordsOf(byId("text").value),
      file: byId("file").value.trim().toLowerCase(),
      ...Object.fromEntries(MENUS.map((name) => [name, byId(name).value])),
      failures: byId("failures").checked,
      day: this.#day,
    };
  }

  get areSet() {
    const { words, ...others } = this.values;
    return words.length > 0 || Object.values(others).some(Boolean);
  }

  /** Brings the controls that only show a state up to date. */
  refresh() {
    for (const name of MENUS) byId(name).classList.toggle("set", byId(name).value !== "");
    byId("clear").hidden = !this.areSet;
    byId("day").hidden = !this.#day;
    byId("day").textContent = asDay(dateOf(this.#day));
  }

  toggleDay(day) {
    this.#day = day === this.#day ? 0 : day;
    this.onChange();
  }

  onlyFile(path) {
    this.#reset();
    byId("file").value = path;
    this.onChange();
    byId("file").focus();
  }

  clear() {
    this.#reset();
    this.onChange();
  }

  #reset() {
    for (const name of ["text", "file", ...MENUS]) byId(name).value = "";
    byId("failures").checked = false;
    this.#day = 0;
  }

  /** For a button that hides itself, and would take the focus with it. */
  #dismiss(change) {
    change();
    byId("text").focus({ preventScroll: true });
  }
}

function suggestFiles(turns) {
  const uses = groupBy(turns.flatMap((turn) => turn.texts("read", "changed")), (path) => path);
  const commonest = [...uses].sort(([, a], [, b]) => b.length - a.length).slice(0, SUGGESTED_FILES);
  byId("files").append(...commonest.map(([path]) => new Option(path)));
}
