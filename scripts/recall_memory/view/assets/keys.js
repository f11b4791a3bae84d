// The keyboard's shortcuts.

function listenToKeys(filters, timeline) {
  const shortcuts = new Map([
    ["/", () => (byId("text").focus(), byId("text").select())],
    ["j", () => timeline.step(1)],
    ["k", () => timeline.step(-1)],
    ["f", () => byId("failures").click()],
    ["d", () => goToSide("digest")],
    ["m", () => goToSide("memory")],
    ["?", () => byId("keys").showModal()],
  ]);

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (byId("keys").open) return;
    const isTyping = event.target.matches("input[type=search], select");
    if (event.key === "Escape") {
      if (filters.areSet) filters.clear();
      else if (isTyping) timeline.step(1);
    } else if (event.target === byId("text") && ["Enter", "ArrowDown"].includes(event.key)) {
      timeline.step(1);
    } else if (!isTyping && shortcuts.has(event.key)) {
      shortcuts.get(event.key)();
    } else {
      return;
    }
    event.preventDefault();
  });
  byId("skip").onclick = () => byId("text").focus();
  byId("show-keys").onclick = shortcuts.get("?");
  byId("hide-keys").onclick = () => byId("keys").close();
}
