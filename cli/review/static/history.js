// Undo and redo. A step is only the stretch that differs, so a long history fits in the tab's storage.

const MOST_STEPS = 200;

/** What turns `from` into `to`. */
function stepBetween(from, to) {
  const shorter = Math.min(from.length, to.length);
  let head = 0, tail = 0;
  while (head < shorter && from[head] === to[head]) head++;
  while (head + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return [head, tail, to.slice(head, to.length - tail)];
}

const after = ([head, tail, middle], text) => text.slice(0, head) + middle + text.slice(text.length - tail);

export class History {
  constructor({ back = [], forth = [] } = {}) {
    Object.assign(this, { back, forth });
  }

  /** With `continues`, the change is part of the last step. */
  record(before, now, continues) {
    const start = continues && this.back.length ? after(this.back.pop(), before) : before;
    this.back = [...this.back.slice(1 - MOST_STEPS), stepBetween(now, start)];
    this.forth = [];
  }

  undo(text) { return this.#travel(text, this.back, this.forth); }
  redo(text) { return this.#travel(text, this.forth, this.back); }

  #travel(text, from, to) {
    if (!from.length) return text;
    const reached = after(from.pop(), text);
    to.push(stepBetween(reached, text));
    return reached;
  }
}
