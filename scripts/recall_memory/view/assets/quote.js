// Finding in a turn the words that a line of the digest or of memory took from it.

// Scripts that are written without spaces count each character as a word.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const BETWEEN_WORDS = "[^\\p{L}\\p{N}]*";
const TELLING_CHARS = 16;

const plainWords = (text) => text.toLowerCase().replace(UNSPACED, " $& ").match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * A pattern for the runs of words that `quote` shares with the turn, or null. A quote is seldom
 * exact: it may have a label, lack its markup, be cut short, or join several sentences.
 */
function quotePattern(quote, turn) {
  const said = turn.allTexts().map((text) => ` ${plainWords(text).join(" ")} `).join("\n");
  const words = plainWords(quote);
  const runs = [];
  for (let start = 0; start < words.length; ) {
    let end = start;
    while (end < words.length && said.includes(` ${words.slice(start, end + 1).join(" ")} `)) end++;
    runs.push(words.slice(start, end));
    start = Math.max(end, start + 1);
  }
  const size = (run) => run.join(" ").length;
  const least = Math.min(TELLING_CHARS, Math.max(...runs.map(size)));
  const telling = runs.filter((run) => run.length && size(run) >= least);
  return anyOf(telling.map((run) => run.join(BETWEEN_WORDS)));
}
