// Activity by day: a column for each week. It is one stop for Tab, and arrows move within it.

const LEAST_WEEKS = 52;
const MOST_WEEKS = 520;
const LEVELS = 4;
const WEEK = [0, 1, 2, 3, 4, 5, 6];

class Calendar {
  #cells = new Map();

  constructor(node, turns, written, onDay) {
    this.node = node;
    const active = new Set(turns.map((turn) => turn.day));
    const weeks = mondays(turns, written);
    const grid = element("div.weeks", weekdayLabels(weeks[0]));
    for (const monday of weeks) {
      const cells = WEEK.map((offset) => {
        const day = dayOf(daysAfter(monday, offset));
        if (!active.has(day)) return element("i");
        this.#cells.set(day, button("day", "", () => onDay(day)));
        return this.#cells.get(day);
      });
      grid.append(element("span.month", monthLabel(monday)), ...cells);
    }
    node.append(grid);
    node.addEventListener("keydown", (event) => this.#onKey(event));
    node.addEventListener("focusin", (event) => this.#rove(event.target));
    node.addEventListener("mouseover", ({ target }) => (target.title = target.ariaLabel ?? ""));
    this.#rove([...this.#cells.values()].at(-1));
    new ResizeObserver(() => (node.scrollLeft = node.scrollWidth)).observe(node);
  }

  show(turns, chosenDay) {
    const byDay = groupBy(turns, (turn) => turn.day);
    const busiest = Math.max(...[...byDay.values()].map((some) => some.length), 1);
    for (const [day, cell] of this.#cells) {
      const some = byDay.get(day) ?? [];
      const failing = some.filter((turn) => turn.failures).length;
      const level = Math.ceil(LEVELS * Math.sqrt(some.length / busiest));
      const failures = failing ? `, ${failing} with failures` : "";
      cell.dayName ??= asDay(dateOf(day));
      update(cell, {
        className: `day level-${level}${failing ? " has-failures" : ""}`,
        ariaPressed: String(day === chosenDay),
        ariaLabel: `${cell.dayName}: ${counted(some.length, "turn")}${failures}`,
      });
    }
  }

  #rove(current) {
    for (const cell of this.#cells.values()) cell.tabIndex = cell === current ? 0 : -1;
  }

  #onKey(event) {
    const cells = [...this.#cells.values()];
    const at = cells.indexOf(event.target);
    const moves = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const index = { ...moves, Home: 0, End: cells.length - 1 }[event.key];
    if (index === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    cells[index]?.focus();
  }
}

function daysAfter(date, days) {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days);
}

/** The weeks up to the last turn. A wrong clock must not stretch them over centuries. */
function mondays(turns, written) {
  const dates = turns.map((turn) => turn.date).filter((date) => date - written < 30 * 864e5);
  const last = dates.at(-1) ?? written;
  const oldest = daysAfter(last, -7 * MOST_WEEKS);
  const first = dates.find((date) => date >= oldest) ?? last;
  const weeks = [daysAfter(last, -((last.getDay() + 6) % 7))];
  while (weeks.length < LEAST_WEEKS || weeks[0] > first) weeks.unshift(daysAfter(weeks[0], -7));
  return weeks;
}

function monthLabel(monday) {
  if (monday.getDate() > 7) return "";
  return monday.getMonth() ? asMonth(monday) : String(monday.getFullYear());
}

function weekdayLabels(monday) {
  const label = (offset) => offset % 2 === 0 && asWeekday(daysAfter(monday, offset));
  return [element("span"), WEEK.map((offset) => element("span.weekday", label(offset)))];
}
