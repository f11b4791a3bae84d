// Putting the page together.

const content = JSON.parse(byId("content").textContent);
byId("content").remove();

const written = new Date(content.written);
const log = new Log(content.turns);
const filters = new Filters(log.turns, applyFilters);
const timeline = new Timeline(byId("timeline"), (path) => filters.onlyFile(path));
const calendar = new Calendar(byId("calendar"), log.turns, written, (day) => filters.toggleDay(day));
const narrow = matchMedia("(max-width: 899px)");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const SHORTCUTS = new Map([
  ["/", () => (byId("text").focus(), byId("text").select())],
  ["j", () => timeline.step(1)],
  ["k", () => timeline.step(-1)],
  ["f", () => byId("failures").click()],
  ["d", goToDigest],
  ["?", () => byId("keys").showModal()],
]);

function applyFilters() {
  const values = filters.values;
  const onAnyDay = log.turns.filter((turn) => turn.passes(values));
  const turns = values.day ? onAnyDay.filter((turn) => turn.day === values.day) : onAnyDay;
  const sessions = bySession(turns);
  const pattern = patternFor([...values.words, values.file].filter(Boolean));
  const share = filters.areSet ? `${numbers.format(turns.length)} of ` : "";
  const total = counted(log.turns.length, "turn");
  byId("count").textContent = `${share}${total} in ${counted(sessions.length, "session")}`;
  filters.refresh();
  calendar.show(onAnyDay, values.day);
  timeline.show(sessions, pattern, filters.areSet);
  markCited("");
  const scrolledPast = byId("calendar").parentNode.getBoundingClientRect().bottom;
  if (scrolledPast < 0) scrollBy(0, scrolledPast);
}

function followLink() {
  const turn = log.turns.find(({ ref }) => `#${encodeURIComponent(ref)}` === location.hash);
  if (!turn) return;
  if (!timeline.reveal(turn)) {
    filters.clear();
    timeline.reveal(turn);
  }
  markCited(turn.ref);
}

function goToDigest() {
  const digest = byId("digest");
  digest.open = true;
  (digest.querySelector(".cited") ?? digest.querySelector("a") ?? digest.firstElementChild).focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (byId("keys").open) return;
  const isTyping = event.target.matches("input[type=search], select");
  if (event.key === "Escape") {
    if (filters.areSet) filters.clear();
    else if (isTyping) event.target.blur();
  } else if (event.target === byId("text") && ["Enter", "ArrowDown"].includes(event.key)) {
    timeline.step(1);
  } else if (!isTyping && SHORTCUTS.has(event.key)) {
    SHORTCUTS.get(event.key)();
  } else {
    return;
  }
  event.preventDefault();
}

/** The theme is the system's, unless the other one was chosen. */
function setTheme(theme) {
  const system = prefersDark.matches ? "dark" : "light";
  const other = (theme || system) === "dark" ? "light" : "dark";
  document.documentElement.style.colorScheme = theme;
  byId("theme").textContent = other === "dark" ? "Dark" : "Light";
  byId("theme").ariaLabel = `Switch to the ${other} theme`;
  byId("theme").onclick = () => setTheme(storedTheme(other === system ? "" : other));
}

/** Reads the choice, or stores one. A browser may deny a local file any storage. */
function storedTheme(choice) {
  try {
    if (choice !== undefined) localStorage.setItem("recall-theme", choice);
    return localStorage.getItem("recall-theme") ?? "";
  } catch {
    return choice ?? "";
  }
}

function describe() {
  const days = distinct(log.turns.map((turn) => turn.day));
  const span = distinct([days[0], days.at(-1)]).map((day) => asDay(dateOf(day)));
  document.title = `${content.project} · Recall`;
  byId("project").textContent = content.project;
  byId("totals").textContent = span.join(" – ");
  byId("problems").append(...content.problems.map((p) => element("p.notice", `Left out: ${p}`)));
  byId("digest-body").append(...digestNodes(content.digest));
  byId("written").append(
    `As of ${asDay(written)}, ${asTime(written)}. Times are local. `,
    element("code", "recall view"),
    " brings this page up to date.",
  );
}

function listen() {
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followLink);
  // A link to where the address already points raises no hashchange.
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.hash === location.hash) followLink();
  });
  prefersDark.onchange = () => setTheme(storedTheme());
  narrow.onchange = () => (byId("digest").open ||= !narrow.matches);
  byId("skip").onclick = () => byId("text").focus();
  byId("show-keys").onclick = SHORTCUTS.get("?");
  byId("hide-keys").onclick = () => byId("keys").close();
}

byId("digest").open = !narrow.matches || !log.turns.length;
setTheme(storedTheme());
describe();
listen();
applyFilters();
followLink();
setTimeout(() => log.prepareSearch(), 100);
