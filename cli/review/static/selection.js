// What the three panes share: the page in view, the chosen element or card, and what is lit for it.
// Events: "page" when it turns, "tags" when the tree is another, "choice" when anything else changes.

const NOTHING = { elements: [], regions: [], pages: [] };

const isSame = (a, b) =>
  a.element === b.element && `${a.outside}` === `${b.outside}` && (a.block ?? b.block) === (b.block ?? a.block);

export class Selection extends EventTarget {
  page = 1;
  /** In the order of choosing: each an `element`, perhaps only one `block` of it, or what is `outside` the tree. */
  chosen = [];
  card = null;
  lit = NOTHING;
  fault = NOTHING;
  /** The element that the tree should bring into view. */
  lead = 0;

  constructor(tags, pageCount) {
    super();
    this.tags = tags;
    this.pageCount = pageCount;
  }

  /** The element that was chosen last. */
  get element() { return this.chosen.at(-1)?.element ?? 0; }

  on(names, listener) {
    for (const name of names.split(" ")) this.addEventListener(name, listener);
  }

  turnTo(page) {
    const within = Math.min(Math.max(Math.trunc(page) || this.page, 1), this.pageCount);
    if (within === this.page) return;
    this.page = within;
    this.dispatchEvent(new Event("page"));
  }

  chooseElement(element, page = this.tags.page[element]) {
    this.choose(element ? [{ element }] : [], page);
  }

  choose(chosen, page = this.page, lead = chosen.at(-1)?.element ?? 0) {
    this.#choose({ chosen, lead }, page);
  }

  /** Adds to the choice, or takes out what was in it. */
  toggle(choice, page) {
    const others = this.chosen.filter((each) => !isSame(each, choice));
    this.choose(others.length < this.chosen.length ? others : [...others, choice], page, choice.element ?? 0);
  }

  /** What is chosen stays so, if the other tree still has it. */
  adopt(tags) {
    if (tags === this.tags) return;
    const before = this.tags;
    const elements = new Set(this.chosen.map(({ element }) => element && tags.numberOf(element, before)));
    const chosen = [...elements].filter(Boolean).map((element) => ({ element }));
    Object.assign(this, { tags, chosen, lit: NOTHING, fault: NOTHING, lead: chosen.at(-1)?.element ?? 0 });
    this.dispatchEvent(new CustomEvent("tags", { detail: before }));
    if (!this.card) this.dispatchEvent(new Event("choice"));
  }

  /** With `stay`, as when a card is only assessed again, nothing moves. */
  chooseCard(card, stay = false) {
    const fault = card?.fault ?? NOTHING;
    this.#light(card ?? NOTHING, { card, fault }, stay);
  }

  /** The matches of what is being typed. */
  light(elements) {
    this.#light({ ...NOTHING, elements }, { chosen: this.chosen }, false);
  }

  #light(lit, rest, stay) {
    const first = [rest.fault ?? NOTHING, lit].find((places) => this.pagesOf(places).length) ?? lit;
    const pages = this.pagesOf(first);
    const page = pages.includes(this.page) ? this.page : pages[0];
    const lead = first.elements.find((each) => this.tags.page[each] === page) ?? first.elements[0] ?? lit.elements[0];
    this.#choose({ ...rest, lit, lead: stay ? 0 : (lead ?? 0) }, stay ? this.page : page);
  }

  #choose(choice, page) {
    Object.assign(this, { chosen: [], card: null, lit: NOTHING, fault: NOTHING }, choice);
    this.turnTo(page);
    this.dispatchEvent(new Event("choice"));
  }

  pagesOf({ pages, elements, regions }) {
    return [...pages, ...elements.map((each) => this.tags.page[each]), ...regions.map(([page]) => page)].filter(Boolean);
  }

  /** Whether a card is about the chosen element, something around it, or something in it. */
  concerns(card) {
    const { element, tags } = this;
    const named = [...card.elements, ...(card.fault?.elements ?? [])];
    return element > 0 && named.some((each) => tags.holds(each, element) || tags.holds(element, each));
  }
}
