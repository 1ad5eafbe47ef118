// How much room rows have, and so how a preview's rows are laid out.
import type { SheetShape } from "../bindings/SheetShape";

export const ROW_HEIGHT = 20;

/** From this many columns, two sides fit beside each other. */
const WIDE_COLUMNS = 150;
/** The sign, and the space at the right that a scrollbar may cover. */
const MARGIN_COLUMNS = 4;
const SPLIT_KEY = "preview.split";

export interface Frame {
  split: boolean;
  numbers: SheetShape["numbers"];
  numberColumns: number;
  textColumns: number;
}

/** Kept from card to card, so that the next card's rows can be fetched before it is drawn. */
export const room = $state({ columns: 0, split: localStorage.getItem(SPLIT_KEY) });

export function chooseSplit(split: boolean) {
  room.split = String(split);
  localStorage.setItem(SPLIT_KEY, room.split);
}

export function frameOf({ last_line, numbers, two_sides }: SheetShape): Frame {
  const wantsSplit = room.split === null ? room.columns >= WIDE_COLUMNS : room.split === "true";
  const split = wantsSplit && two_sides;
  const numberColumns = Math.max(2, String(last_line).length) + 2;
  const free = split
    ? room.columns / 2 - numberColumns
    : room.columns - numbers.length * numberColumns;
  const textColumns = Math.max(1, Math.floor(free - MARGIN_COLUMNS));
  return { split, numbers, numberColumns, textColumns };
}
