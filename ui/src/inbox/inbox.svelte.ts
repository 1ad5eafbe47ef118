// What the inbox shows. The selection is an id, never a position: rows may move under it.
import { SvelteSet } from "svelte/reactivity";
import type { Card } from "../bindings/Card";
import type { Decision } from "../bindings/Decision";
import type { InboxEntry } from "../bindings/InboxEntry";
import type { InboxPage } from "../bindings/InboxPage";
import type { ListView } from "../bindings/ListView";
import type { Problem } from "../bindings/Problem";
import type { Tab } from "../bindings/Tab";
import type { WindowEvent } from "../bindings/WindowEvent";
import { Reload } from "../lib/call.svelte";
import * as ipc from "../lib/ipc";
import { keep, kept } from "../lib/kept";
import { later } from "../lib/later.svelte";
import { painted } from "../lib/painted";
import { preload } from "../previews/pager.svelte";
import { Ahead } from "./ahead";
import { Ticks } from "./ticks.svelte";

const NO_FILTER = {
  text: "",
  agent: null,
  kind: null,
  flagged: false,
  outcome: null,
  period: null,
};
/** Arrivals wait until the pointer has rested this long, so that no row slides under a click. */
const POINTER_REST_MS = 400;

type Kept = { view: ListView; selected: string | null };

export class InboxState {
  view = $state.raw<ListView>({ tab: "waiting", ...NO_FILTER });
  /** Lags `view` while the next one loads. */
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
  /** Counts the times that the list should scroll to `position`. */
  revealed = $state(0);

  readonly ticks = new Ticks(() => this.view);
  readonly listing = new Reload(() => this.#readPage());
  readonly opening = new Reload(() => this.#readCard());

  #ahead = new Ahead();
  #range = { offset: 0, limit: 40 };
  #pageView: ListView | null = null;
  /** The selected row as it was last listed, and the one below it. */
  #row = $state.raw<InboxEntry | null>(null);
  #below: string | undefined;
  #selectedLeft = $state(false);
  /** The filter has changed, and the selection stays only if it is among the first matches. */
  #refiltered = false;
  #pointing: ReturnType<typeof setTimeout> | undefined;
  #changedMeanwhile = false;
  #unheard: string[] | undefined;
  /** Their cards hold still, or an outcome would flash past on the way to the next request. */
  #deciding = new SvelteSet<string>();

  get tab() {
    return this.view.tab;
  }

  get filtered() {
    return Object.entries(this.view).some(([name, value]) => name !== "tab" && value);
  }

  /** The selected row, while it is in the list. */
  get row() {
    return this.#row?.id === this.selected && !this.#selectedLeft ? this.#row : null;
  }

  get problem() {
    const reads = [this.listing, this.opening, this.ticks.reading];
    return reads.find(({ problem }) => problem)?.problem ?? this.lateProblem;
  }

  /** Opens on a notification's card, or else where the window was when it was closed. */
  async start(opened: string | undefined) {
    const last = opened ? undefined : kept<Kept>("inbox");
    if (last) this.view = last.view;
    const id = opened ?? last?.selected;
    if (id) this.select(id, Boolean(opened));
    await this.listing.request();
    await painted("list");
    await later.load();
    if (this.selected && !this.card) await this.opening.request();
    await painted("card");
  }

  keep() {
    keep("inbox", { view: this.view, selected: this.selected } satisfies Kept);
  }

  hear(event: WindowEvent) {
    if (event.type === "open") {
      this.raised += 1;
      this.select(event.id);
    } else if (event.type === "changed" && this.#unheard) {
      this.#unheard.push(...event.ids);
    } else if (event.type === "changed") {
      if (this.#pointing) this.#changedMeanwhile = true;
      else void this.listing.request();
      this.#ahead.forget(event.ids);
      this.ticks.recheck(event.ids);
      const related = [this.selected, ...(this.card?.overlaps.map(({ id }) => id) ?? [])];
      const matters = (id: string) => related.includes(id) && !this.#deciding.has(id);
      if (event.ids.some(matters)) void this.opening.request();
    } else if (event.type === "gates_changed") {
      this.#ahead.read(undefined);
      void this.listing.request();
      void this.opening.request();
    }
  }

  /** Until the returned function is called. Redrawing after each step of a batch would slow it. */
  deferChanges() {
    const ids: string[] = (this.#unheard = []);
    return () => {
      this.#unheard = undefined;
      this.hear({ type: "changed", ids });
    };
  }

  holdStill() {
    clearTimeout(this.#pointing);
    this.#pointing = setTimeout(() => {
      if (this.#changedMeanwhile) void this.listing.request();
      this.#pointing = undefined;
      this.#changedMeanwhile = false;
    }, POINTER_REST_MS);
  }

  showTab(tab: Tab) {
    if (tab === this.tab) return;
    this.selected = this.card = this.lastDecided = null;
    this.filter({ tab, ...NO_FILTER });
  }

  filter(change: Partial<ListView>) {
    this.#setView({ ...this.view, ...change });
    this.#refiltered = true;
    void this.listing.request();
  }

  clearFilter() {
    this.filter(NO_FILTER);
  }

  showRows(offset: number, limit: number) {
    this.#range = { offset, limit };
    void this.listing.request();
  }

  /** Opens a card and scrolls to its row. To `follow` it, the tab and the filter give way. */
  select(id: string, follow = true) {
    this.selected = id;
    this.#refiltered = false;
    void this.opening.request();
    if (this.#locate()) this.revealed += 1;
    else this.#seek(id, follow).catch((error) => (this.lateProblem = ipc.asProblem(error)));
  }

  async move(step: 1 | -1) {
    const { selected, view } = this;
    // Out of sight, others may have pushed it along.
    if (selected && !this.#locate() && !this.#selectedLeft) {
      this.position = (await ipc.locate(view, selected)).position ?? this.position;
    }
    // When the selected row has left, the next one has slid into its place.
    await this.selectAt(this.position + (this.#selectedLeft && step === 1 ? 0 : step));
  }

  /** Moves, and ticks the row that it leaves and the one that it reaches. */
  async extend(step: 1 | -1) {
    if (this.row) this.ticks.add(this.row.id);
    await this.move(step);
    if (this.row) this.ticks.add(this.row.id);
  }

  /** After a batch, which may have taken the selected row with it. */
  async moveOn() {
    await this.listing.request();
    if (!this.#selectedLeft) return;
    if (this.page?.total) await this.selectAt(this.position);
    else this.selected = this.card = null;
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
      if (as_meant && stillOpen() && this.tab === "waiting") await this.selectAt(this.position);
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

  async selectAt(wanted: number) {
    const { selected, view, page } = this;
    if (!page?.total || view !== this.#pageView) return;
    const position = Math.max(0, Math.min(wanted, page.total - 1));
    const entry =
      page.entries[position - page.offset] ?? (await ipc.list(view, position, 1)).entries[0];
    if (!entry || selected !== this.selected || view !== this.view) return;
    this.selected = entry.id;
    this.#found(entry, position);
    this.#locate();
    this.revealed += 1;
    void this.opening.request();
  }

  #setView(view: ListView) {
    this.view = view;
    this.#range.offset = this.position = 0;
    this.ticks.clear();
  }

  async #seek(id: string, follow: boolean) {
    let { view } = this;
    const current = () => id === this.selected && view === this.view;
    let place = await ipc.locate(view, id);
    if (place.position === null && follow && current()) {
      this.#setView((view = { tab: place.tab, ...NO_FILTER }));
      place = await ipc.locate(view, id);
    }
    if (!current()) return;
    if (place.position === null && !follow) this.selected = this.card = null;
    this.position = place.position ?? 0;
    this.#below = undefined;
    await this.listing.request();
    this.revealed += 1;
  }

  #found(row: InboxEntry, position: number, below?: string) {
    this.#row = row;
    this.position = position;
    this.#below = below;
    this.#selectedLeft = false;
  }

  /** Brings `position` up to date from the loaded rows, and gives the selected one if it is there. */
  #locate() {
    if (!this.page || this.view !== this.#pageView) return;
    const { entries, offset, total } = this.page;
    const index = entries.findIndex(({ id }) => id === this.selected);
    const row = entries[index];
    if (row) {
      this.#found(row, offset + index, entries[index + 1]?.id);
      return row;
    }
    const below = entries.findIndex(({ id }) => id === this.#below);
    if (below > 0 || (below === 0 && offset === 0)) this.position = offset + below;
    const loaded = this.position >= offset && this.position < offset + entries.length;
    this.#selectedLeft = loaded || this.position >= total;
  }

  async #readPage() {
    const { view } = this;
    const page = await ipc.list(view, this.#range.offset, this.#range.limit, this.position);
    if (view !== this.view) return;
    this.page = page;
    this.#pageView = view;
    const row = this.#locate();
    if (this.#refiltered) {
      this.#refiltered = false;
      this.revealed += 1;
      if (!row) [this.selected, this.position] = [null, 0];
    }
    if (this.selected === null) {
      if (page.entries[0]) return this.select(page.entries[0].id);
      this.card = null;
    }
    if (row && this.card?.entry.id === row.id) this.#ahead.read(this.#below);
    // Another request's arrival can flag this one without changing it.
    if (row && this.card?.entry.id === row.id && `${row.flags}` !== `${this.card.entry.flags}`) {
      void this.opening.request();
    }
  }

  async #readCard() {
    const id = this.selected;
    if (id === null) return;
    if (this.card?.entry.id !== id) this.card = this.#ahead.take(id) ?? this.card;
    const card = await ipc.card(id).catch((error: unknown) => {
      this.card = null;
      if (ipc.asProblem(error).code !== "not_paired") throw error;
    });
    if (!card) {
      // Its gate was forgotten, and took its rows along.
      if (id === this.selected) this.selected = null;
      this.ticks.clear();
      return void this.listing.request();
    }
    // The same preview object keeps the diff's place while the rest of the card changes.
    const same = this.card?.entry.id === id && this.card.hash === card.hash;
    if (same && this.card?.preview && card.preview) {
      card.preview = this.card.preview;
    } else if (card.preview && id === this.selected) {
      await preload(id, card.preview);
    }
    if (id !== this.selected) return;
    this.card = card;
    this.#ahead.read(this.#below);
  }
}
