// The card below the open one, read while the operator reads, so that moving on waits for nothing.
import type { Card } from "../bindings/Card";
import * as ipc from "../lib/ipc";
import { preload } from "../previews/pager.svelte";

/** The open card is painted first, and a held key reads nothing ahead. */
const PAUSE_MS = 100;

export class Ahead {
  #id: string | undefined;
  #card: Card | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  read(id: string | undefined) {
    if (id === this.#id) return;
    clearTimeout(this.#timer);
    this.#id = id;
    this.#card = undefined;
    if (id) this.#timer = setTimeout(() => this.#fetch(id), PAUSE_MS);
  }

  /** It may be out of date, so read the card again once this one is on screen. */
  take(id: string): Card | undefined {
    const card = id === this.#id ? this.#card : undefined;
    this.read(undefined);
    return card;
  }

  forget(changed: string[]) {
    if (this.#id && changed.includes(this.#id)) this.read(undefined);
  }

  async #fetch(id: string) {
    // If it fails, it fails again when it is opened, and says why then.
    const card = await ipc.card(id).catch(() => undefined);
    if (card?.preview && id === this.#id) await preload(id, card.preview);
    if (id === this.#id) this.#card = card;
  }
}
