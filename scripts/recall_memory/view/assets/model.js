// The log as sessions of turns, and which of them a filter keeps.

const YOU = "You";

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
  if (kind === "error" || status === "failed") return true;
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

  get paths() {
    return (this.#paths ??= this.texts("read", "changed").join("\n").toLowerCase());
  }

  get searchable() {
    return (this.#searchable ??= this.allTexts().join("\n").toLowerCase());
  }

  allTexts() {
    return this.events.flatMap(([, text, detail]) => (detail ? [text, detail] : text));
  }

  has(word) {
    return this.searchable.includes(word) || word === this.ref || word === this.session;
  }

  passes({ words, file, branch, harness, who, failures }) {
    return (
      (!failures || this.failures > 0) &&
      (!branch || this.branch === branch) &&
      (!harness || this.harness === harness) &&
      (!who || this.who === who) &&
      (!file || this.paths.includes(file)) &&
      words.every((word) => this.has(word))
    );
  }
}

class Log {
  /** `logged` runs from the oldest turn to the newest. */
  constructor(logged) {
    this.turns = logged.map((turn) => new Turn(turn));
    this.sessions = groupBy(this.turns, (turn) => `${turn.author}\n${turn.session}`);
    for (const session of this.sessions.values()) {
      for (const turn of session) turn.siblings = session;
    }
  }

  /** Lowers the case of every turn, a slice at a time, so that the first keystroke need not. */
  prepareSearch(start = 0) {
    const slice = this.turns.slice(start, start + 500);
    for (const turn of slice) void turn.searchable;
    if (slice.length) setTimeout(() => this.prepareSearch(start + slice.length));
  }
}

/** These turns by session: the latest session first, and each one's turns in order. */
function bySession(turns) {
  const sessions = groupBy([...turns].reverse(), (turn) => turn.siblings);
  return [...sessions.values()].map((newestFirst) => newestFirst.reverse());
}

/** Lower-case words, and phrases for what stands in double quotes. */
function wordsOf(query) {
  const parts = query.toLowerCase().match(/"[^"]*"?|\S+/g) ?? [];
  return distinct(parts.map((part) => (part[0] === '"' ? part.replaceAll('"', "") : part)));
}
