// The tag tree as the server sends it: a list for each field, by element. Element 0 is the root.

export class Tags {
  #numbers = null;

  constructor(lists) {
    Object.assign(this, lists);
    this.count = this.parent.length;
    this.level = new Uint32Array(this.count);
    this.position = new Uint32Array(this.count);
    this.kids = new Uint32Array(this.count);
    for (let each = 1; each < this.count; each++) {
      this.level[each] = this.level[this.parent[each]] + 1;
      this.position[each] = ++this.kids[this.parent[each]];
    }
  }

  /** The number that an element of another tree of the same source has here; 0 if it is gone. */
  numberOf(element, other) {
    this.#numbers ??= new Map(this.uid.map((uid, each) => [uid, each]));
    return this.#numbers.get(other.uid[element]) ?? 0;
  }

  kindOf(element) { return this.kinds[this.kind[element]]; }
  holds(outer, inner) { return outer <= inner && inner < this.end[outer]; }

  /** The element, then those around it. */
  outward(element) {
    const found = [];
    for (let each = element; each > 0; each = this.parent[each]) found.push(each);
    return found;
  }
}
