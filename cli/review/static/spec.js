// The spec under review: its text, its history, and what the server makes of it.
// Events: "text" on any change, "assessed" when the assessment is of the present text, "state" for the rest.

import { Refusal, ask } from "./api.js";
import { debounced } from "./dom.js";
import { recall, remember } from "./unsaved.js";

export class Spec extends EventTarget {
  /** The last assessment, with the `text` that it is of. */
  assessment = { text: null, cards: [], problems: [] };
  wrappers = [];
  header = {};
  undone = [];
  history = [];
  /** The reviewer's own edits that met a conflict, each `{text, base}`, until they have been gone through. */
  stranded = [];
  /** Marks of progress, which are not part of the spec. */
  kept = new Set();
  #assessing = null;
  #typingIn = null;
  #assessSoon = debounced(() => this.assess());

  constructor(id, stored) {
    super();
    this.id = id;
    this.at = `docs/${encodeURIComponent(id)}`;
    this.#adopt(stored);
    const work = recall(id);
    this.kept = new Set(work?.kept);
    // With the version that it began from, so that a change made meanwhile is still a conflict.
    if (work?.unsaved) Object.assign(this, work.unsaved);
  }

  #adopt(stored) {
    const { text, version, place, generated } = stored;
    Object.assign(this, { text, base: text, version, place, generated, isNew: stored.is_new });
  }

  get isEdited() { return this.text !== this.base; }
  get isUnsaved() { return this.isEdited || this.stranded.length > 0; }
  get cards() { return this.assessment.cards ?? []; }

  on(names, listener) {
    for (const name of names.split(" ")) this.addEventListener(name, listener);
  }

  stateChanged() {
    const { text, base, version, stranded } = this;
    remember(this.id, { kept: [...this.kept], unsaved: this.isUnsaved && { text, base, version, stranded } });
    this.dispatchEvent(new Event("state"));
  }

  #show(text) {
    this.text = text;
    this.stateChanged();
    this.dispatchEvent(new Event("text"));
  }

  #record(text, field) {
    if (text === this.text) return;
    if (!field || field !== this.#typingIn) this.history.push(this.text);
    this.#typingIn = field;
    this.undone = [];
    this.#show(text);
  }

  /** All that is typed in one field in a row is one step to undo. */
  type(text, field) {
    this.#record(text, field);
    this.#assessSoon();
  }

  replace(text) {
    this.#record(text, null);
    return this.assess();
  }

  /** Has the server edit `from`, which must still be the text: a path into another text means another entry. */
  async edit(from, ...steps) {
    let text = from;
    for (const [route, body] of steps) ({ text } = await ask(route, { ...body, text }));
    if (from !== this.text) throw new Refusal("The spec changed while that was under way, so it was not done.");
    await this.replace(text);
  }

  undo() { return this.#travel(this.history, this.undone); }
  redo() { return this.#travel(this.undone, this.history); }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.text);
    this.#typingIn = null;
    this.#show(from.pop());
    return this.assess();
  }

  /** One request at a time, however fast the typing. */
  assess() {
    this.#assessing ??= this.#catchUp().finally(() => (this.#assessing = null));
    return this.#assessing;
  }

  async #catchUp() {
    while (this.assessment.text !== this.text) {
      const text = this.text;
      const answer = await ask(`${this.at}/assess`, { text });
      if (text !== this.text) continue;
      this.assessment = { ...answer, text, lines: text.split("\n") };
      this.wrappers = answer.wrappers ?? this.wrappers;
      this.header = answer.header ?? this.header;
    }
    this.dispatchEvent(new Event("assessed"));
  }

  /** Saves or approves. What was typed while the request was under way stays, as unsaved. */
  async write(route, fields = {}) {
    const sent = this.text;
    const saved = await ask(`${this.at}/${route}`, { ...fields, text: sent, version: this.version });
    Object.assign(this, { base: saved.text, version: saved.version, isNew: false });
    if (this.text === sent) this.#record(saved.text, null);
    this.stateChanged();
  }

  /** Opens what someone else has saved, and sets the reviewer's own edits aside. */
  async reopen() {
    const stored = await ask(`${this.at}/spec`);
    if (this.isEdited) this.stranded.push({ text: this.text, base: this.base });
    this.#adopt(stored);
    // An undo would bring back the old text under the new version, and so overwrite theirs.
    this.history = [];
    this.undone = [];
    this.#typingIn = null;
    this.#show(this.text);
    await this.assess();
  }

  /** The lines of a card's entry. */
  sourceOf(card) {
    return card.lines ? this.assessment.lines.slice(card.lines[0] - 1, card.lines[1]).join("\n") : "";
  }
}
