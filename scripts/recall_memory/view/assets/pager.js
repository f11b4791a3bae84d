// A long list, of which only a stretch is in the document. This is what keeps the page quick.

const PAGE_SIZE = 20;

class Pager {
  #start;
  #end;
  #nodes = new Map();

  /** `before` and `after` word the buttons at the two ends, given how many items lie beyond. */
  constructor(items, { render, before, after, start = 0, size = PAGE_SIZE }) {
    Object.assign(this, { items, render, before, after });
    this.list = element("div");
    this.back = button("more", "", () => this.#enter(this.#growBack()));
    this.forward = button("more.forward", "", () => this.#enter(this.grow()));
    this.node = element("div", this.back, this.list, this.forward);
    this.#start = this.#end = start;
    this.grow(size);
  }

  /** Returns the first node that it added. */
  grow(size = PAGE_SIZE) {
    const nodes = this.#rendered(this.#end, this.#end + size);
    this.#end += nodes.length;
    this.list.append(...nodes);
    this.#label();
    return nodes[0];
  }

  /** The node of an item. The stretch moves, if need be, to hold it and its neighbours. */
  reveal(index) {
    const hasNeighbours =
      Math.max(index - 1, 0) >= this.#start && Math.min(index + 1, this.items.length - 1) < this.#end;
    if (!hasNeighbours) {
      this.list.replaceChildren();
      this.#start = this.#end = index < PAGE_SIZE ? 0 : index - 2;
      this.grow();
    }
    return this.#nodes.get(index);
  }

  #growBack() {
    const nodes = this.#rendered(Math.max(this.#start - PAGE_SIZE, 0), this.#start);
    this.#start -= nodes.length;
    this.list.prepend(...nodes);
    this.#label();
    return nodes.at(-1);
  }

  #rendered(start, end) {
    return this.items.slice(start, end).map((item, offset) => {
      const index = start + offset;
      if (!this.#nodes.has(index)) this.#nodes.set(index, this.render(item, index));
      return this.#nodes.get(index);
    });
  }

  #enter(node) {
    node?.querySelector("summary").focus();
  }

  #label() {
    const left = this.items.length - this.#end;
    Object.assign(this.back, { hidden: !this.#start, textContent: this.before(this.#start) });
    Object.assign(this.forward, { hidden: !left, textContent: this.after(left) });
  }
}
