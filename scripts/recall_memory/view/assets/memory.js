// What Recall remembers, each item with its turn and the commands that keep or drop it.

const OPEN_GROUP_ITEMS = 8;

/** `prefix` is what this user's commands start with. */
function memoryNodes(groups, log, prefix) {
  const nothing = !groups.length && element("p.empty", "Nothing is remembered yet.");
  const personal = element(
    "p.aside-note",
    "Personal rules are never copied into a project's files, such as this page. ",
    element("code", `${prefix}memory`),
    " lists them.",
  );
  const nodes = groups.map(({ heading, items }, index) => {
    const summary = [element("h3", heading), badge("plain", numbers.format(items.length))];
    const list = () => element("ul", items.map((item) => memoryItem(item, log, prefix)));
    const group = disclosure("group", summary, list);
    if (index === 0 || items.length <= OPEN_GROUP_ITEMS) group.expand();
    return group;
  });
  return element("div", nothing, nodes, personal);
}

function memoryItem(item, log, prefix) {
  const text = inline(item.text);
  const facts = [item.time && asDay(new Date(item.time)), ...item.remarks].filter(Boolean);
  return element(
    "li",
    log.turn(item.ref) ? turnLink(item, text) : element("p", text),
    element("div.remarks", facts.join(" · ")),
    element("div.commands", item.commands.map((command) => copyButton(prefix + command))),
  );
}

/** Where the browser denies the clipboard, the command is left selected. */
function copyButton(command) {
  const tell = (outcome) => {
    node.dataset.outcome = byId("announcement").textContent = outcome;
    setTimeout(() => delete node.dataset.outcome, 2000);
  };
  const node = button("copy", command, async () => {
    try {
      await navigator.clipboard.writeText(command);
      tell("Copied");
    } catch {
      getSelection().selectAllChildren(node);
      tell("Selected: copy it now");
    }
  });
  node.title = "Copy this command";
  return node;
}
