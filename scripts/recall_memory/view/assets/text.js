// Showing text: counts, dates, matches, and the little Markdown that makes a reply readable.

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

/** A pattern for `marked` that finds any of these words, or null. */
function patternFor(words) {
  const longestFirst = [...words].sort((a, b) => b.length - a.length);
  const literals = longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return words.length ? new RegExp(`(${literals.join("|")})`, "i") : null;
}

function marked(text, pattern) {
  if (!pattern) return text;
  return text.split(pattern).map((part, i) => (i % 2 ? element("mark", part) : part));
}

/** A line's worth of `text`, from a little before the first match. */
function excerpt(text, pattern, length = 260) {
  const found = pattern ? text.search(pattern) : 0;
  const start = found > 60 ? found - 30 : 0;
  const line = text.slice(start, start + length).replace(/\s+/g, " ").trim();
  return `${start ? "…" : ""}${line}${start + length < text.length ? "…" : ""}`;
}

function withoutMarkup(text) {
  return text.replace(/^(?:#{1,6} |```.*|[-|: ]{3,}$)|\*\*|`/gm, "");
}

/** Code spans and bold. Links, images and HTML stay as they were written. */
function inline(text, pattern) {
  return text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/).map((part, i) => {
    if (i % 2 === 0) return marked(part, pattern);
    if (part[0] === "`") return element("code", marked(part.slice(1, -1), pattern));
    return element("strong", inline(part.slice(2, -2), pattern));
  });
}

function markdown(text, pattern) {
  return text.split(/^ *```[\w+-]* *$/m).map((part, i) => {
    if (i % 2) return element("pre", marked(part.replace(/^\n|\n$/g, ""), pattern));
    const blocks = part.split(/\n{2,}|^(#{1,6} .*)$|((?:^\|.*\|$\n?){2,})/m);
    return blocks.filter((block) => block?.trim()).map((block) => markdownBlock(block, pattern));
  });
}

function markdownBlock(block, pattern) {
  const lines = block.replace(/^\n|\n$/g, "").split("\n");
  if (/^#{1,6} /.test(block)) {
    return element("p", element("strong", inline(block.replace(/^#+ /, ""), pattern)));
  }
  if (/^\|[-:| ]+\|$/.test(lines[1] ?? "")) return table(lines, pattern);
  return element("div.lines", lines.map((line) => markdownLine(line, pattern)));
}

function markdownLine(line, pattern) {
  const [opening, indent, bullet] = line.match(/^( *)([-*]|\d{1,3}\.) /) ?? [];
  if (!opening) return element("p", inline(line, pattern));
  return element(
    indent ? "div.item.nested" : "div.item",
    element("span", bullet.endsWith(".") ? bullet : "•"),
    element("p", inline(line.slice(opening.length), pattern)),
  );
}

function table([head, , ...body], pattern) {
  const cells = (line) => line.replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
  const row = (tag, line) =>
    element("tr", cells(line).map((cell) => element(tag, inline(cell.trim(), pattern))));
  return element("div.table", element("table", row("th", head), body.map((l) => row("td", l))));
}
