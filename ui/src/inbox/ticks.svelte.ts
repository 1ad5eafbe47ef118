// The waiting requests that are ticked for a batch, by id.
import { SvelteSet } from "svelte/reactivity";
import type { InboxEntry } from "../bindings/InboxEntry";
import type { ListView } from "../bindings/ListView";
import { Call } from "../lib/call.svelte";
import * as ipc from "../lib/ipc";

/** The most that Rust takes in one batch. */
export const MAX_TICKS = 500;

export class Ticks {
  readonly ids = new SvelteSet<string>();
  readonly reading = new Call();
  /** Where a range starts. */
  #anchor: string | null = null;
  #view: () => ListView;

  constructor(view: () => ListView) {
    this.#view = view;
  }

  toggle(id: string) {
    this.#anchor = id;
    if (!this.ids.delete(id)) this.add(id);
  }

  add(id: string) {
    if (this.ids.size < MAX_TICKS) this.ids.add(id);
  }

  clear() {
    this.ids.clear();
    this.#anchor = null;
  }

  /** Unticks those of `changed` that no longer wait. */
  recheck(changed: string[]) {
    for (const id of changed.filter((id) => this.ids.has(id))) {
      const untick = () => this.ids.delete(id);
      ipc.locate(this.#view(), id).then(({ tab }) => tab === "waiting" || untick(), untick);
    }
  }

  /** Ticks from the row last ticked, or else from `fallback`, to `id`. */
  range(fallback: string | null, id: string) {
    const anchor = this.#anchor && this.ids.has(this.#anchor) ? this.#anchor : (fallback ?? id);
    this.#anchor = id;
    return this.#read(async (view) => {
      const places = await Promise.all([anchor, id].map((end) => ipc.locate(view, end)));
      const ends = places.flatMap(({ position }) => position ?? []);
      if (ends.length === 0) return [];
      return this.#rows(view, Math.min(...ends), Math.max(...ends) - Math.min(...ends) + 1);
    });
  }

  /** Ticks the group that `member` is in, or unticks it if all of it is ticked. */
  group(member: InboxEntry, { start, count }: { start: number; count: number }) {
    const belongs = (row: InboxEntry) =>
      row.gate === member.gate && row.agent === member.agent && row.session === member.session;
    return this.#read(async (view) => {
      const rows = (await this.#rows(view, start, count)).filter(belongs);
      if (!rows.every(({ id }) => this.ids.has(id))) return rows;
      for (const { id } of rows) this.ids.delete(id);
      return [];
    });
  }

  all() {
    return this.#read((view) => this.#rows(view, 0, MAX_TICKS));
  }

  async #rows(view: ListView, start: number, count: number) {
    return (await ipc.list(view, start, Math.min(count, MAX_TICKS))).entries;
  }

  #read(find: (view: ListView) => Promise<InboxEntry[]>) {
    const view = this.#view();
    return this.reading.run(async () => {
      const rows = await find(view);
      if (view === this.#view()) for (const { id } of rows) this.add(id);
    });
  }
}
