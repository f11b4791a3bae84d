// Putting the page together. Whatever changes the view goes into the address, and is drawn from it.

const content = JSON.parse(byId("content").textContent);
byId("content").remove();

const written = new Date(content.written);
const log = new Log(content.turns, content.sessions);
const filters = new Filters(log, onFilter);
const timeline = new Timeline(byId("timeline"), {
  onFile: (path) => filters.onlyFile(path),
  onOpen: (ref) => amendPlace({ ref, quote: "" }),
  onWiden: (ref) => goTo({ ref, side: currentPlace().side }),
});
const calendar = new Calendar(byId("calendar"), log.turns, written, (day) => filters.toggleDay(day));

function goTo(place) {
  pushPlace(place);
  showPlace();
}

/** Shows what the address says. Filters that would hide its turn are given up. */
function showPlace() {
  const place = currentPlace();
  const turn = log.turn(bareName(place.ref));
  filters.restore(place);
  if (turn && !turn.passes(filters.values)) {
    filters.restore({});
    amendPlace(filters.fields);
  }
  showSide(place.side);
  showTurns();
  if (turn) timeline.reveal(turn, place.quote && quotePattern(place.quote, turn));
  else if (place.ref) tellOfMissing(place.ref);
  markCited(place);
}

/** The focus stays on its row, if the filters keep that. A run of typing is one step for Back. */
function onFilter({ isContinued = false } = {}) {
  const row = timeline.focusedRow();
  const place = { ...filters.fields, side: currentPlace().side, ref: "", quote: "" };
  if (isContinued) amendPlace(place);
  else pushPlace(place);
  showTurns();
  markCited({});
  if (row) timeline.returnTo(row);
}

function showTurns() {
  const values = filters.values;
  const onAnyDay = log.turns.filter((turn) => turn.matches(values));
  const turns = onAnyDay.filter((turn) => turn.isOn(values.day));
  const sessions = bySession(turns);
  const share = filters.areSet ? `${numbers.format(turns.length)} of ` : "";
  const total = counted(log.turns.length, "turn");
  byId("count").textContent = `${share}${total} in ${counted(sessions.length, "session")}`;
  byId("missing").hidden = true;
  filters.refresh();
  calendar.show(onAnyDay, values.day);
  timeline.show(sessions, values, filters.areSet);
  const scrolledPast = byId("calendar").parentNode.getBoundingClientRect().bottom;
  if (scrolledPast < 0) scrollBy(0, scrolledPast);
}

function tellOfMissing(ref) {
  byId("missing").textContent =
    `Turn ${excerpt(ref, null, 40)} is not on this page. It was forgotten, is another project's, ` +
    "or was logged after the page was written.";
  byId("missing").hidden = false;
  byId("missing").scrollIntoView({ block: "nearest" });
}

/** A link adds its turn to the present place, so the filters and the side panel stay. */
function onClick(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo({ ...currentPlace(), quote: "", ...placeOf(link.hash) });
}

function describe() {
  const days = distinct(log.turns.map((turn) => turn.day));
  const span = distinct([days[0], days.at(-1)]).map((day) => asDay(dateOf(day)));
  document.title = `${content.project} · Recall`;
  byId("project").textContent = content.project;
  byId("totals").textContent = span.join(" – ");
  byId("problems").append(...content.problems.map((p) => element("p.notice", `Left out: ${p}`)));
  byId("digest").append(...digestNodes(content.digest, content.branch));
  byId("memory").append(memoryNodes(content.memory, log, content.prefix));
  byId("written").append(
    `As of ${asDay(written)}, ${asTime(written)}. Times are local. `,
    element("code", `${content.prefix}view`),
    " brings this page up to date.",
  );
}

history.scrollRestoration = "manual";
addEventListener("hashchange", showPlace);
addEventListener("click", onClick);
prefersDark.onchange = () => setTheme(storedTheme());
listenToKeys(filters, timeline);
setTheme(storedTheme());
setUpSide(!log.turns.length);
describe();
showPlace();
setTimeout(() => log.prepareSearch(), 100);
