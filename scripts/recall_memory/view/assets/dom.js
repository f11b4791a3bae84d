// Making elements. A string only ever becomes a text node.

const byId = (id) => document.getElementById(id);

/** `element("p.note", child, ...)`. Lists of children are flattened, and empty ones left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** Sets only the properties that differ, which spares the browser work. */
function update(node, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (node[name] !== value) node[name] = value;
  }
}

function button(classes, label, onclick) {
  return Object.assign(element(`button.${classes}`, label), { type: "button", onclick });
}

const badge = (tone, label) => element(`span.badge.${tone}`, label);

/** A <details> whose body is made when it is first opened. `expand()` opens it at once. */
function disclosure(classes, summary, makeBody) {
  const node = element(`details.${classes}`, element("summary", summary));
  const fill = () => node.open && node.children.length === 1 && node.append(makeBody());
  node.addEventListener("toggle", fill);
  node.expand = () => {
    node.open = true;
    fill();
  };
  return node;
}
