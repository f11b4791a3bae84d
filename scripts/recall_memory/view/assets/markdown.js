// The little Markdown that makes a reply readable. Links, images and HTML stay as they were written.

const FENCED = /^[ \t]*(?:[-*] |\d+\. )?(`{3,}|~{3,})[^`\n]*\n([^]*?)(?:^[ \t]*\1[`~]*[ \t]*$|$(?![^]))/m;
const CODE = /`[^`\n]+`/;
// Stars beside a slash are a glob, as in src/**/*.ts or **/dist/**, and beside a word a power.
const BOLD_OPENS = /(?<![\w/*])\*\*(?![\s*]|\/\*|\/\S*\/\*\*)/;
const BOLD_HOLDS = /(?:`[^`\n]*`|[^*`\n]|\*(?!\*)){1,500}?/;
const BOLD_CLOSES = /(?<!\s)\*\*(?!\w|\/\*)/;
const SPAN = new RegExp(
  `(${CODE.source}|${BOLD_OPENS.source}${BOLD_HOLDS.source}${BOLD_CLOSES.source})`,
);

/** The results of `onProse` and `onCode` for the stretches outside and inside fences. */
function byFence(text, onProse, onCode) {
  return text.split(FENCED).flatMap((part, i) => {
    if (i % 3 === 1) return []; // The fence itself.
    return [i % 3 ? onCode(part.replace(/\n$/, "")) : onProse(part)];
  });
}

/** The text of a line, with the results of `onCode` and `onBold` in place of its spans. */
function bySpan(text, onCode, onBold) {
  return text.split(SPAN).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part[0] === "`") return onCode(part.slice(1, -1));
    return onBold(bySpan(part.slice(2, -2), onCode, onBold));
  });
}

/** The words as they read once they are rendered. */
function withoutMarkup(text) {
  const ofProse = (prose) =>
    bySpan(prose.replace(/^(?:#{1,6} |[-|: ]{3,}$)/gm, ""), String, (parts) => parts.join(""));
  return byFence(text, ofProse, String).flat().join("");
}

function inline(text) {
  return bySpan(text, (code) => element("code", code), (parts) => element("strong", parts));
}

function markdown(text) {
  const ofProse = (prose) =>
    prose
      .split(/\n{2,}|^(#{1,6} .*)$|((?:^\|.*\|$\n?){2,})/m)
      .filter((block) => block?.trim())
      .map(markdownBlock);
  return byFence(text, ofProse, (code) => element("pre", code));
}

function markdownBlock(block) {
  const lines = block.replace(/^\n|\n$/g, "").split("\n");
  if (/^#{1,6} /.test(block)) {
    return element("p", element("strong", inline(block.replace(/^#+ /, ""))));
  }
  if (/^\|[-:| ]+\|$/.test(lines[1] ?? "")) return table(lines);
  return element("div.lines", lines.map(markdownLine));
}

function markdownLine(line) {
  const [opening, indent, bullet] = line.match(/^( *)([-*]|\d{1,3}\.) /) ?? [];
  if (!opening) return element("p", inline(line));
  return element(
    indent ? "div.item.nested" : "div.item",
    element("span", bullet.endsWith(".") ? bullet : "•"),
    element("p", inline(line.slice(opening.length))),
  );
}

function table([head, , ...body]) {
  const cells = (line) => line.replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
  const row = (tag, line) =>
    element("tr", cells(line).map((cell) => element(tag, inline(cell.trim()))));
  return element("div.table", element("table", row("th", head), body.map((l) => row("td", l))));
}
