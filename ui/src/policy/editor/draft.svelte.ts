// A policy that is not saved yet. It outlives the screen and the window, but is never written to disk.
import { keep, kept } from "../../lib/kept";

const KEY = "policy-draft";

interface Typed {
  text: string;
  /** The text that was in force when typing began. */
  replaces: string;
}

export class PolicyDraft {
  #typed = $state.raw(kept<Typed>(KEY));
  #inForce: () => string;

  constructor(inForce: () => string) {
    this.#inForce = inForce;
  }

  /** With nothing typed, it follows the policy in force. */
  get text() {
    return this.#typed?.text ?? this.#inForce();
  }

  get replaces() {
    return this.#typed?.replaces ?? this.#inForce();
  }

  get unsaved() {
    return this.text !== this.#inForce();
  }

  /** Whether saving would undo a change that was made meanwhile. */
  get overtaken() {
    return this.unsaved && this.replaces !== this.#inForce();
  }

  type(text: string) {
    const replaces = this.unsaved ? this.replaces : this.#inForce();
    this.#set(text === this.#inForce() ? undefined : { text, replaces });
  }

  /** The operator has seen the policy that overtook it, and means to replace that. */
  insist() {
    this.#set({ text: this.text, replaces: this.#inForce() });
  }

  drop() {
    this.#set(undefined);
  }

  #set(typed: Typed | undefined) {
    this.#typed = typed;
    keep(KEY, typed);
  }
}
