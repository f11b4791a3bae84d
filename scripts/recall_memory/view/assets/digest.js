// The digest, with each line a link to the turn that it came from.

function digestNodes(sections) {
  if (!sections.length) return [element("p.empty", "There is no digest yet.")];
  return sections.map(({ heading, lines }) =>
    element(
      heading === "Still failing" ? "section.failing" : heading ? "section" : "section.opening",
      heading && element("h3", heading),
      element("ul", lines.map(digestLine)),
    ),
  );
}

function digestLine({ text, ref }) {
  return element("li", ref ? turnLink(ref, inline(text)) : element("p", inline(text)));
}

function markCited(ref) {
  for (const link of byId("digest").querySelectorAll("a")) {
    link.classList.toggle("cited", link.hash === `#${encodeURIComponent(ref)}`);
  }
}
