// The digest, with each part of a line a link to the words that it came from.

const LATEST_WORK = /^Latest work( by .+?)?: (\S+) (\d\d:\d\d) UTC(?: on branch (.+))?(, [\d,]+ turns?\.)$/;

function digestNodes(sections, branch) {
  if (!sections.length) return [element("p.empty", "There is no digest yet.")];
  return sections.map(({ heading, lines }) => {
    const part = ({ text, ref }) => {
      if (ref) return turnLink({ ref, quote: text }, inline(text));
      return element("p", inline(heading ? text : localOpening(text, branch)));
    };
    return element(
      heading === "Still failing" ? "section.failing" : heading ? "section" : "section.opening",
      heading && element("h3", heading),
      element("ul", lines.map((parts) => element("li", parts.map(part)))),
    );
  });
}

/** The digest leads with the branch that is checked out, so other branches may have later work. */
function localOpening(line, checkedOut) {
  return line.replace(LATEST_WORK, (_, whose = "", day, time, branch, turns) => {
    const date = new Date(`${day}T${time}Z`);
    let where = "";
    if (branch) where = branch === checkedOut ? ` on this branch (${branch})` : ` on branch ${branch}`;
    return `Latest work${whose}${where}: ${asDay(date)}, ${asTime(date)}${turns}`;
  });
}
