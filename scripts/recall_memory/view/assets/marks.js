// Marking matches in what is already rendered, so that one may run across bold, code and lines.

/** Marks what `pattern` finds in `node`, and returns the node. */
function marked(node, pattern) {
  if (!pattern) return node;
  const { text, pieces } = textOf(node);
  // From the end back, so that splitting a text node moves nothing that is still to be marked.
  for (const match of [...text.matchAll(pattern)].reverse()) {
    const end = match.index + match[0].length;
    while (pieces.at(-1).start >= end) pieces.pop();
    for (let i = pieces.length - 1; i >= 0; i--) {
      const { piece, start } = pieces[i];
      const mark = wrap(piece, Math.max(match.index - start, 0), Math.min(end - start, piece.length));
      if (mark) mark.matchLength = match[0].length;
      if (start <= match.index) break;
    }
  }
  return node;
}

/** The mark at which the longest match in `node` begins. */
function bestMark(node) {
  return [...node.querySelectorAll("mark")].sort((a, b) => b.matchLength - a.matchLength)[0];
}

/** A node's text, with a line break between blocks, and where each text node starts in it. */
function textOf(node) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const pieces = [];
  let text = "";
  let lastBlock;
  while (walker.nextNode()) {
    const piece = walker.currentNode;
    const block = piece.parentElement.closest(":not(code, strong)");
    if (lastBlock && block !== lastBlock) text += "\n";
    pieces.push({ piece, start: text.length });
    text += piece.data;
    lastBlock = block;
  }
  return { text, pieces };
}

function wrap(piece, start, end) {
  if (start >= end) return null;
  const inside = piece.splitText(start);
  inside.splitText(end - start);
  const mark = element("mark", inside.data);
  inside.replaceWith(mark);
  return mark;
}
