// Wording counts and dates, and cutting a text to a line.

const numbers = new Intl.NumberFormat("en");
const dateFormat = (options) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (date) => (Number.isNaN(+date) ? "Undated" : format.format(date));
};
const asTime = dateFormat({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const asMonth = dateFormat({ month: "short" });
const asWeekday = dateFormat({ weekday: "short" });
const asShortDay = dateFormat({ day: "numeric", month: "short" });
const asDay = dateFormat({ weekday: "short", day: "numeric", month: "short", year: "numeric" });

function counted(count, noun) {
  return `${numbers.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A line's worth of `text`, from a little before the first match. */
function excerpt(text, pattern, length = 260) {
  const found = pattern ? text.search(pattern) : 0;
  const start = found > 60 ? found - 30 : 0;
  const line = text.slice(start, start + length).replace(/\s+/g, " ").trim();
  return `${start ? "…" : ""}${line}${start + length < text.length ? "…" : ""}`;
}
