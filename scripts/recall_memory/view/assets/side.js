// The panel beside the timeline, which shows either the digest or the memory.

const SIDES = ["digest", "memory"];
const narrow = matchMedia("(max-width: 899px)");

/** In a narrow window the panel starts folded, unless it is all that there is. */
function setUpSide(isAllThereIs) {
  for (const side of SIDES) {
    byId(`show-${side}`).onclick = () => chooseSide(narrow.matches && !byId(side).hidden ? "" : side);
  }
  narrow.onchange = () => showSide(currentPlace().side);
  if (isAllThereIs && narrow.matches && !currentPlace().side) amendPlace({ side: "digest" });
}

function chooseSide(side) {
  amendPlace({ side });
  showSide(side);
}

function showSide(chosen) {
  const usual = narrow.matches ? "" : "digest";
  const shown = SIDES.includes(chosen) ? chosen : usual;
  for (const side of SIDES) {
    byId(side).hidden = side !== shown;
    byId(`show-${side}`).ariaExpanded = String(side === shown);
  }
}

function goToSide(side) {
  chooseSide(side);
  const panel = byId(side);
  (panel.querySelector(".cited") ?? panel.querySelector("a") ?? byId(`show-${side}`)).focus();
}

function markCited({ ref, quote }) {
  for (const link of document.querySelectorAll("aside a")) {
    link.classList.toggle("cited", link.getAttribute("href") === addressOf({ ref, quote }));
  }
}
