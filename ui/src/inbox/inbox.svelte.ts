// What the inbox shows. The selection is an id, never a position: rows may move under it.
import { SvelteSet } from "svelte/reactivity";
import type { Card } from "../bindings/Card";
import type { Decision } from "../bindings/Decision";
import type { InboxEntry } from "../bindings/InboxEntry";
import type { InboxPage } from "../bindings/InboxPage";
import type { Problem } from "../bindings/Problem";
import type { Tab } from "../bindings/Tab";
import type { WindowEvent } from "../bindings/WindowEvent";
import { Reload } from "../lib/call.svelte";
import * as ipc from "../lib/ipc";
import { preload } from "../previews/pager.svelte";

export class InboxState {
  tab = $state<Tab>("waiting");
  page = $state.raw<InboxPage | null>(null);
  selected = $state<string | null>(null);
  /** Where the selected row is, or was when it left the list. */
  position = $state(0);
  /** Lags `selected` while the next card loads, and can then not be decided. */
  card = $state.raw<Card | null>(null);
  /** How the last decision went, if the selection has moved on from it. */
  lastDecided = $state.raw<InboxEntry | null>(null);
  /** The error of a decision whose card was left before it answered. */
  lateProblem = $state.raw<Problem | null>(null);
  /** Counts the times that a notification brought the window forward. */
  raised = $state(0);

  readonly listing = new Reload(() => this.#readPage());
  readonly opening = new Reload(() => this.#readCard());

  #range = { offset: 0, limit: 40 };
  #selectedLeft = false;
  /** Their cards hold still, or an outcome would flash past on the way to the next request. */
  #deciding = new SvelteSet<string>();

  hear(event: WindowEvent) {
    if (event.type === "open") {
      this.raised += 1;
      this.showTab("waiting");
      this.select(event.id);
    } else if (event.type === "changed") {
      void this.listing.request();
      const related = [this.selected, ...(this.card?.overlaps.map(({ id }) => id) ?? [])];
      const matters = (id: string) => related.includes(id) && !this.#deciding.has(id);
      if (event.ids.some(matters)) void this.opening.request();
    }
  }

  showTab(tab: Tab) {
    if (tab === this.tab) return;
    this.tab = tab;
    this.#range.offset = this.position = 0;
    this.selected = this.card = this.lastDecided = null;
    void this.listing.request();
  }

  showRows(offset: number, limit: number) {
    this.#range = { offset, limit };
    void this.listing.request();
  }

  select(id: string) {
    this.selected = id;
    this.#locate();
    void this.opening.request();
  }

  async move(step: 1 | -1) {
    // When the selected row has left, the next one has slid into its place.
    await this.#selectAt(this.position + (this.#selectedLeft && step === 1 ? 0 : step));
  }

  /** Moves on only if it went as meant: any other outcome stays on screen. */
  async decide(card: Card, decision: Decision, reason: string | null) {
    const { entry } = card;
    const stillOpen = () => this.selected === entry.id;
    this.#deciding.add(entry.id);
    this.lateProblem = null;
    try {
      const { state, as_meant } = await ipc.decide(card, decision, reason);
      await this.listing.request();
      if (as_meant && stillOpen() && this.tab === "waiting") await this.#selectAt(this.position);
      if (!stillOpen()) this.lastDecided = { ...entry, state };
    } catch (error) {
      if (stillOpen()) throw error;
      this.lateProblem = ipc.asProblem(error);
    } finally {
      this.#deciding.delete(entry.id);
      if (stillOpen()) await this.opening.request();
    }
  }

  async refresh(card: Card) {
    const fresh = await ipc.refresh(card.entry.id);
    await this.listing.request();
    if (this.selected === card.entry.id) this.select(fresh);
  }

  async #selectAt(wanted: number): Promise<boolean> {
    if (!this.page?.total) return false;
    const { selected, tab } = this;
    const position = Math.max(0, Math.min(wanted, this.page.total - 1));
    const entry =
      this.page.entries[position - this.page.offset] ??
      (await ipc.list(tab, position, 1)).entries[0];
    if (!entry || selected !== this.selected || tab !== this.tab) return false;
    this.position = position;
    this.#selectedLeft = false;
    this.select(entry.id);
    return true;
  }

  #locate() {
    if (!this.page) return;
    const { entries, offset, total } = this.page;
    const index = entries.findIndex(({ id }) => id === this.selected);
    if (index >= 0) this.position = offset + index;
    const loaded = this.position >= offset && this.position < offset + entries.length;
    this.#selectedLeft = index < 0 && (loaded || this.position >= total);
    return entries[index];
  }

  async #readPage() {
    const { tab } = this;
    const page = await ipc.list(tab, this.#range.offset, this.#range.limit);
    if (tab !== this.tab) return;
    this.page = page;
    if (this.selected === null && page.entries[0]) return this.select(page.entries[0].id);
    // Another request's arrival can flag this one without changing it.
    const row = this.#locate();
    if (row && this.card?.entry.id === row.id && `${row.flags}` !== `${this.card.entry.flags}`) {
      void this.opening.request();
    }
  }

  async #readCard() {
    const id = this.selected;
    if (id === null) return;
    const card = await ipc.card(id).catch((error: unknown) => {
      this.card = null;
      throw error;
    });
    // The same preview object keeps the diff's place while the rest of the card changes.
    if (this.card?.entry.id === id && this.card.hash === card.hash && this.card.preview) {
      card.preview = this.card.preview;
    } else if (card.preview && id === this.selected) {
      await preload(id, card.preview);
    }
    if (id === this.selected) this.card = card;
  }
}
