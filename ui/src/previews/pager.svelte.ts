// Keeps the rows around what is on screen fetched, and moves to places in a sheet.
import type { Preview } from "../bindings/Preview";
import type { SheetLines } from "../bindings/SheetLines";
import type { SheetMatch } from "../bindings/SheetMatch";
import type { SheetPlace } from "../bindings/SheetPlace";
import type { SheetSearch } from "../bindings/SheetSearch";
import type { SheetShape } from "../bindings/SheetShape";
import type { SheetView } from "../bindings/SheetView";
import type { SheetWindow } from "../bindings/SheetWindow";
import { asProblem, previewFind, previewLocate, previewRows } from "../lib/ipc";
import { retell } from "../lib/said";
import { type Frame, frameOf, room, ROW_HEIGHT } from "./geometry.svelte";

/** Rows fetched beyond each edge of the screen. More are fetched once half of them are used. */
const SPARE_ROWS = 80;
/** Rows left above a place that is gone to. */
const LEAD_ROWS = 3;

/** Rows, with what they were made for. */
interface Page extends SheetWindow {
  frame: Frame;
  view: SheetView;
  search: SheetSearch | null;
}

let preloaded: { actionId: string; page: Page } | undefined;

const same = (left: unknown, right: unknown) => JSON.stringify(left) === JSON.stringify(right);
const screenRows = () => Math.ceil(window.innerHeight / ROW_HEIGHT);

async function fetchPage(
  actionId: string,
  sheet: number,
  { frame, view, search }: Omit<Page, keyof SheetWindow>,
  first: number,
  count: number,
  waitForColours = false,
): Promise<Page> {
  const request = { first, count, search, wait_for_colours: waitForColours };
  return { ...(await previewRows(actionId, sheet, view, request)), frame, view, search };
}

function viewOf(frame: Frame, unfolded: SheetLines[]): SheetView {
  return { columns: frame.textColumns, split: frame.split, unfolded };
}

/** Fetches a card's first rows, so that they are painted together with the card. */
export async function preload(actionId: string, preview: Preview): Promise<void> {
  const shape = preview.sheets[0];
  if (room.columns === 0 || !shape) return;
  const frame = frameOf(shape);
  const wanted = { frame, view: viewOf(frame, []), search: null };
  // On failure the pager asks again, and shows why.
  const page = await fetchPage(actionId, 0, wanted, 0, screenRows() + SPARE_ROWS / 2).catch(
    () => undefined,
  );
  preloaded = page && { actionId, page };
}

export class Pager {
  page = $state.raw<Page>();
  failure = $state<string>();
  search = $state.raw<SheetSearch | null>(null);
  match = $state.raw<SheetMatch | null>(null);
  /** The row at the top of the screen, with a fraction, and how many rows the screen holds. */
  top = $state(0);
  height = $state(0);
  /** Set anew whenever the sheet should scroll. */
  destination = $state.raw<{ row: number }>();

  /** Every row above this one has been drawn on screen. */
  seenTo = $state(0);
  allSeen = $state(false);

  readonly #actionId: string;
  readonly #sheet: number;
  readonly #shape: SheetShape;
  #unfolded = $state.raw<SheetLines[]>([]);
  /** Unfolded only to show the present match, so that typing a search leaves no trail. */
  #aroundMatch = $state.raw<SheetLines[]>([]);
  /** A row to scroll to once its rows are here. */
  #goal = $state<number>();
  #fetching = false;
  #colouring = false;
  /** The last change gone to, which near the end of a sheet cannot be scrolled to the top. */
  #change = -1;

  constructor(actionId: string, sheet: number, shape: SheetShape) {
    this.#actionId = actionId;
    this.#sheet = sheet;
    this.#shape = shape;
    if (preloaded?.actionId === actionId && sheet === 0) this.page = preloaded.page;
  }

  /** Keeps up with the screen for as long as the calling component is mounted. */
  follow() {
    $effect(() => void this.#keepFetched());
    $effect(() => this.#noteSeen());
  }

  unfold(lines: SheetLines) {
    this.#unfolded = [...this.#unfolded, lines];
  }

  scrollTo(row: number) {
    const last = Math.max(0, (this.page?.total ?? 0) - this.height);
    this.top = Math.min(Math.max(0, row), last);
    this.destination = { row: this.top };
  }

  turnPage(by: number) {
    this.scrollTo(this.top + by * Math.max(1, this.height - 2));
  }

  async showSection(section: number) {
    const row = await this.#locate({ type: "section", section });
    if (row !== null) this.scrollTo(row);
  }

  async showChange(type: "change_after" | "change_before") {
    const from = this.#isOnScreen(this.#change) ? this.#change : Math.round(this.top) + LEAD_ROWS;
    const row = await this.#locate({ type, row: from });
    if (row === null) return;
    this.#change = row;
    this.scrollTo(row - LEAD_ROWS);
  }

  async find(search: SheetSearch | null) {
    this.search = search;
    if (!search) {
      this.#unfolded = [...this.#unfolded, ...this.#aroundMatch];
      this.#aroundMatch = [];
      this.match = null;
      return;
    }
    const view = viewOf(frameOf(this.#shape), this.#unfolded);
    const match = await this.#try(previewFind(this.#actionId, this.#sheet, view, search));
    if (this.search !== search) return;
    this.match = match;
    if (!match) return;
    this.#aroundMatch = match.unfold ? [match.unfold] : [];
    if (!this.#isOnScreen(match.row)) {
      this.#goal = Math.max(0, match.row - Math.floor(this.height / 3));
    }
  }

  /** Rows that were jumped over, or that scrolled by before they arrived, do not count. */
  #noteSeen() {
    const { page, top, height } = this;
    if (!page || height === 0 || !same(page.frame, this.#wanted().frame)) return;
    if (Math.max(page.first, Math.floor(top)) > this.seenTo) return;
    const bottom = Math.min(page.first + page.rows.length, Math.floor(top + height + 0.25));
    this.seenTo = Math.max(this.seenTo, bottom);
    this.allSeen ||= this.seenTo >= page.total;
  }

  #isOnScreen(row: number) {
    return row >= Math.floor(this.top) && row < this.top + this.height - 1;
  }

  #wanted() {
    const frame = frameOf(this.#shape);
    return {
      frame,
      view: viewOf(frame, [...this.#unfolded, ...this.#aroundMatch]),
      search: this.search,
    };
  }

  async #locate(place: SheetPlace) {
    return this.#try(previewLocate(this.#actionId, this.#sheet, this.#wanted().view, place));
  }

  async #try<T>(call: Promise<T>): Promise<T | null> {
    try {
      return await call;
    } catch (error) {
      this.failure = retell(asProblem(error).message);
      return null;
    }
  }

  /** One request at a time, so that fast scrolling never queues up rows that nobody will see. */
  async #keepFetched() {
    const { page, failure } = this;
    const wanted = this.#wanted();
    const goal = this.#goal;
    const covered = page && goal === undefined && this.#covers(page);
    if (room.columns === 0 || failure !== undefined || this.#fetching) return;
    if (covered && same([page.view, page.search], [wanted.view, wanted.search])) {
      return this.#colour(page);
    }

    this.#fetching = true;
    let row = goal;
    let seenTo: number | undefined;
    if (page && !same(page.frame, wanted.frame)) {
      const moved = async (row: number) =>
        row > 0 ? ((await this.#locate({ type: "same_as", view: page.view, row })) ?? 0) : 0;
      if (goal === undefined && this.top > 0) row = await moved(Math.floor(this.top));
      seenTo = await moved(this.seenTo);
    }
    const first = Math.max(0, Math.floor(row ?? this.top) - SPARE_ROWS);
    const count = screenRows() + 2 * SPARE_ROWS;
    const fetched = await this.#try(fetchPage(this.#actionId, this.#sheet, wanted, first, count));
    this.#fetching = false;
    if (!fetched) return;
    this.page = fetched;
    if (seenTo !== undefined) this.seenTo = seenTo;
    if (this.#goal === goal) this.#goal = undefined;
    if (row !== undefined || this.top >= fetched.total) this.scrollTo(row ?? this.top);
  }

  #covers({ first, rows, total }: Page) {
    const from = Math.max(0, this.top - SPARE_ROWS / 2);
    const to = Math.min(total, this.top + this.height + SPARE_ROWS / 2);
    return first <= from && to <= first + rows.length;
  }

  async #colour(page: Page) {
    if (page.coloured || this.#colouring) return;
    this.#colouring = true;
    const { first, rows } = page;
    const coloured = await this.#try(
      fetchPage(this.#actionId, this.#sheet, page, first, rows.length, true),
    );
    this.#colouring = false;
    if (this.page !== page) await this.#keepFetched();
    else if (coloured) this.page = coloured;
  }
}
