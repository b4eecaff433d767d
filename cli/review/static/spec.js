// The spec under review: its text, its history, and what the server makes of it.
// Events: "text" on any change, "assessed" when the assessment is of the present text, "state" for the rest.
// `tags` is the tree of the answer key, which changes with the spec's corrections.

import { Refusal, ask } from "./api.js";
import { debounced } from "./dom.js";
import { History } from "./history.js";
import { Tags } from "./tags.js";
import { recall, remember } from "./unsaved.js";

export class Spec extends EventTarget {
  /** The last assessment, with the `text` that it is of. */
  assessment = { text: null, cards: [], problems: [] };
  wrappers = [];
  header = {};
  history = new History();
  /** An assertion that is typed but not yet added. */
  statement = "";
  /** The reviewer's own edits that met a conflict, each `{text, base}`, until they have been gone through. */
  stranded = [];
  /** Marks of progress, which are not part of the spec. */
  kept = new Set();
  #assessing = null;
  #typingIn = null;
  #assessSoon = debounced(() => this.assess());

  constructor(id, stored, tags) {
    super();
    this.id = id;
    this.at = `docs/${encodeURIComponent(id)}`;
    this.#adopt(stored);
    this.tags = tags;
    const { kept, statement = "", history, version, unsaved } = recall(id) ?? {};
    Object.assign(this, { kept: new Set(kept), statement, stranded: unsaved?.stranded ?? [] });
    // Edits keep the version that they began from, so that a change made meanwhile is still a conflict.
    if (unsaved && unsaved.text !== unsaved.base) Object.assign(this, unsaved, { version });
    if (version === this.version) this.history = new History(history);
  }

  #adopt(stored) {
    const { text, version, place, generated } = stored;
    Object.assign(this, { text, base: text, version, place, generated, isNew: stored.is_new });
  }

  get isEdited() { return this.text !== this.base; }
  get isUnsaved() { return this.isEdited || this.stranded.length > 0; }
  get cards() { return this.assessment.cards ?? []; }
  get assertions() { return this.cards.filter((card) => !["flag", "correction"].includes(card.kind)); }

  /** The address of something that depends on the answer key. */
  keyed(path) { return `${this.at}/${path}?key=${this.tags.key}`; }

  on(names, listener) {
    for (const name of names.split(" ")) this.addEventListener(name, listener);
  }

  stateChanged() {
    const { text, base, version, stranded, history, statement } = this;
    remember(this.id, { kept: [...this.kept], statement, history, version, unsaved: this.isUnsaved && { text, base, stranded } });
    this.dispatchEvent(new Event("state"));
  }

  #show(text) {
    this.text = text;
    this.stateChanged();
    this.dispatchEvent(new Event("text"));
  }

  #record(text, field) {
    if (text === this.text) return;
    this.history.record(this.text, text, field && field === this.#typingIn);
    this.#typingIn = field;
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

  undo() { return this.#travel(this.history.undo(this.text)); }
  redo() { return this.#travel(this.history.redo(this.text)); }

  #travel(text) {
    this.#typingIn = null;
    this.#show(text);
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
      const { key = this.tags.key } = answer;
      const tags = key === this.tags.key ? this.tags : new Tags(await ask(`${this.at}/tree?key=${key}`));
      if (text !== this.text) continue;
      this.tags = tags;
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
    this.stranded = route === "approve" ? [] : this.stranded;
    if (this.text === sent) this.#record(saved.text, null);
    this.stateChanged();
  }

  /** Opens what someone else has saved, with those of the reviewer's own edits that clash with none of theirs. */
  async reopen() {
    const stored = await ask(`${this.at}/spec`);
    if (this.isEdited) this.stranded.push({ text: this.text, base: this.base });
    this.#start(stored);
    await this.merge();
  }

  /** Edits that clash stay set aside, and so do all while either text cannot be read. */
  async merge() {
    for (const own of this.stranded.filter((each) => !each.isMerged)) {
      const sides = { other: own.text, base: own.base };
      try {
        await this.edit(this.text, ["merge", sides]);
        own.isMerged = true;
        const clashes = await ask("differences", { ...sides, text: this.text });
        if (!clashes.length) this.stranded = this.stranded.filter((each) => each !== own);
      } catch {
        // Differences shows the cause.
      }
    }
    this.stateChanged();
    await this.assess();
  }

  /** Goes back to what is stored. Unless that has changed meanwhile, Undo brings the edits back. */
  async discard() {
    const stored = await ask(`${this.at}/spec`);
    this.stranded = [];
    if (stored.version === this.version) this.#record(this.base, null);
    else this.#start(stored);
    this.stateChanged();
    await this.assess();
  }

  #start(stored) {
    this.#adopt(stored);
    // An undo would bring back the old text under the new version, and so overwrite theirs.
    this.history = new History();
    this.#typingIn = null;
    this.#show(this.text);
  }

  /** The lines of a card's entry. */
  sourceOf(card) {
    return card.lines ? this.assessment.lines.slice(card.lines[0] - 1, card.lines[1]).join("\n") : "";
  }
}
