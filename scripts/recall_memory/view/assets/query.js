// Reading what is typed into the text filter, and finding it in a text however that is set.

const DOUBLE_QUOTES = /["“”„«»]/g;
const SINGLE_QUOTES = /['‘’]/g;
const MARKED_CHARS = 300;

const straightened = (text) => text.replace(DOUBLE_QUOTES, '"').replace(SINGLE_QUOTES, "'");

/** The form in which a query and a text are compared: no markup, case or typography. */
function comparable(text) {
  const words = straightened(withoutMarkup(text)).replaceAll("`", "");
  return words.replace(/\s{2,}|[^\S ]/g, " ").toLowerCase();
}

/** Words, and phrases for what stands in double quotes. A line copied from the page may end in "…". */
function wordsOf(query) {
  const parts = comparable(query).match(/"[^"]*"?|[^\s"]+/g) ?? [];
  return distinct(parts.map((part) => part.replace(/^"?…?|…?"?$/g, "")));
}

/** A ref or an id without the brackets and punctuation that it was copied with. */
function bareName(word) {
  return word.replace(/^[[(#]+|[\]).,;:]+$/g, "");
}

/** A pattern that finds the filters' words and file in a text as written or as rendered, or null. */
function patternFor({ words, file, isWholePath }) {
  const path = isWholePath ? `(?<![\\w./-])${sourceFor(file)}(?![\\w/-]|\\.\\w)` : sourceFor(file);
  return anyOf([...words.map(sourceFor), path].filter(Boolean));
}

function sourceFor(word) {
  return [...word].slice(0, MARKED_CHARS).map(anyFormOf).join("(?:`|\\*\\*){0,2}");
}

function anyFormOf(character) {
  const forms = { " ": "\\s+", '"': DOUBLE_QUOTES.source, "'": SINGLE_QUOTES.source };
  return forms[character] ?? character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
}

function anyOf(sources) {
  const longestFirst = sources.toSorted((a, b) => b.length - a.length);
  return sources.length ? new RegExp(longestFirst.join("|"), "giu") : null;
}
