// The log as sessions of turns, and which of them a filter keeps.

const YOU = "You";
const SHORTEST_ID = 8;
const LONG_BREAK_MS = 4 * 3600 * 1000;

/** A date's local day, as a number such as 20260310; 0 if it is no date. */
function dayOf(date) {
  return date.getFullYear() * 10000 + (date.getMonth() + 1) * 100 + date.getDate() || 0;
}

function dateOf(day) {
  return new Date(Math.floor(day / 10000), (Math.floor(day / 100) % 100) - 1, day % 100);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const distinct = (values) => [...new Set(values)].filter(Boolean);

/** A command that exits with 0 has a detail only if its output tells of a failure. */
function isFailure([kind, , detail, status]) {
  if (kind === "error" || kind === "failure" || status === "failed") return true;
  return kind === "command" && status === "ok" && detail !== "";
}

class Turn {
  #searchable;
  #paths;

  constructor(logged) {
    Object.assign(this, logged);
    this.date = new Date(logged.time);
    this.day = dayOf(this.date);
    this.who = logged.author || YOU;
    this.failures = logged.events.filter(isFailure).length;
  }

  texts(...kinds) {
    return this.events.filter(([kind]) => kinds.includes(kind)).map(([, text]) => text);
  }

  /** The paths that it read or changed, in lower case. */
  get paths() {
    const lowered = (kind) => this.texts(kind).map((path) => path.toLowerCase());
    return (this.#paths ??= { changed: lowered("changed"), read: lowered("read") });
  }

  get searchable() {
    return (this.#searchable ??= this.allTexts().map(comparable).join("\n"));
  }

  allTexts() {
    return this.events.flatMap(([, text, detail]) => (detail ? [text, detail] : text));
  }

  has(word) {
    if (this.searchable.includes(word)) return true;
    const name = bareName(word);
    const startsId = name.length >= SHORTEST_ID && this.session.startsWith(name);
    return startsId || name === this.ref || name === this.session;
  }

  /** Whether it "changed" or only "read" a file that the filter means; else undefined. */
  useOf({ file, isWholePath }) {
    const isMeant = (path) => (isWholePath ? path === file : path.includes(file));
    return ["changed", "read"].find((use) => this.paths[use].some(isMeant));
  }

  /** Work that ran past midnight is on both days, whole. */
  isOn(day) {
    return !day || this.sittingDays.has(day);
  }

  /** Whether it passes the filters other than the day. */
  matches(values) {
    const { words, file, use, branch, harness, who, failures } = values;
    return (
      (!failures || this.failures > 0) &&
      (!branch || this.branch === branch) &&
      (!harness || this.harness === harness) &&
      (!who || this.who === who) &&
      (use ? this.useOf(values) === use : !file || Boolean(this.useOf(values))) &&
      words.every((word) => this.has(word))
    );
  }

  passes(values) {
    return this.matches(values) && this.isOn(values.day);
  }
}

class Log {
  #byRef;
  #paths;

  /** `logged` runs from the oldest turn to the newest. `outlines` name its sessions. */
  constructor(logged, outlines) {
    const keyOf = ({ author, session }) => `${author}\n${session}`;
    this.turns = logged.map((turn) => new Turn(turn));
    this.#byRef = new Map(this.turns.map((turn) => [turn.ref, turn]));
    const sessions = groupBy(this.turns, keyOf);
    for (const outline of outlines) {
      const siblings = sessions.get(keyOf(outline));
      for (const turn of siblings) Object.assign(turn, { outline, siblings });
      noteSittings(siblings);
    }
  }

  turn(ref) {
    return this.#byRef.get(ref);
  }

  get paths() {
    return (this.#paths ??= new Set(this.turns.flatMap(({ paths }) => [...paths.changed, ...paths.read])));
  }

  /** Readies every turn for the filters, a slice at a time, so that the first keystroke need not. */
  prepareSearch(start = 0) {
    const slice = this.turns.slice(start, start + 200);
    for (const turn of slice) void (turn.searchable, turn.paths);
    if (slice.length) setTimeout(() => this.prepareSearch(start + slice.length));
  }
}

/** Gives each turn of a session the days of its sitting: the turns with no long break between. */
function noteSittings(turns) {
  let last;
  for (const turn of turns) {
    const goesOn = last && turn.date - last.date < LONG_BREAK_MS;
    turn.sittingDays = (goesOn ? last.sittingDays : new Set()).add(turn.day);
    last = turn;
  }
}

/** These turns by session: the latest session first, and each one's turns in order. */
function bySession(turns) {
  const sessions = groupBy([...turns].reverse(), (turn) => turn.siblings);
  return [...sessions.values()].map((newestFirst) => newestFirst.reverse());
}
