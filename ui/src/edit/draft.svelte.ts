// An edit that is not staged yet. It outlives its card and the window, but is never written to disk.
import type { Edit } from "../bindings/Edit";
import type { EditChoice } from "../bindings/EditChoice";
import type { EditStart } from "../bindings/EditStart";
import { keep, kept } from "../lib/kept";

/** Numbers are those of a form's fields, a change's rows, or files. */
interface Saved {
  open: boolean;
  typed: Record<number, string>;
  leftOut: number[];
  leftOutHunks: Record<number, number[]>;
}

const blank = (): Saved => ({ open: false, typed: {}, leftOut: [], leftOutHunks: {} });

const isChanged = ({ typed, leftOut, leftOutHunks }: Saved) =>
  Object.keys(typed).length + leftOut.length + Object.keys(leftOutHunks).length > 0;

const keyOf = (id: string) => `draft:${id}`;

const ticking = (leftOut: number[], number: number, ticked: boolean) =>
  ticked ? leftOut.filter((other) => other !== number) : [...leftOut, number];

function withEntry<T>(record: Record<number, T>, number: number, value: T | undefined) {
  const others = Object.entries(record).filter(([other]) => Number(other) !== number);
  return Object.fromEntries(value === undefined ? others : [...others, [number, value]]);
}

export class Draft {
  #key: string;
  #saved: Saved;

  constructor(id: string) {
    this.#key = keyOf(id);
    this.#saved = $state.raw(kept<Saved>(this.#key) ?? blank());
  }

  /** Whether the editor is in the preview's place. */
  get open() {
    return this.#saved.open;
  }

  set open(open) {
    this.#update({ open });
  }

  get changed() {
    return isChanged(this.#saved);
  }

  typed = (number: number): string | undefined => this.#saved.typed[number];
  isTicked = (number: number) => !this.#saved.leftOut.includes(number);
  leftOutHunks = (file: number) => this.#saved.leftOutHunks[file] ?? [];

  type(number: number, text: string, proposed: string) {
    const typed = withEntry(this.#saved.typed, number, text === proposed ? undefined : text);
    this.#update({ typed });
  }

  tick(number: number, ticked: boolean) {
    this.#update({ leftOut: ticking(this.#saved.leftOut, number, ticked) });
  }

  tickHunk(file: number, hunk: number, ticked: boolean) {
    const hunks = ticking(this.leftOutHunks(file), hunk, ticked);
    const all = withEntry(this.#saved.leftOutHunks, file, hunks.length ? hunks : undefined);
    this.#update({ leftOutHunks: all });
  }

  /** Takes back what was typed or unticked inside a file. */
  revert(file: number) {
    this.#update({
      typed: withEntry(this.#saved.typed, file, undefined),
      leftOutHunks: withEntry(this.#saved.leftOutHunks, file, undefined),
    });
  }

  drop() {
    this.#update(blank());
  }

  toEdit(editor: EditStart["type"]): Edit {
    const { typed, leftOut, leftOutHunks } = this.#saved;
    if (editor !== "files") return { form: { typed, left_out: leftOut } };
    const ticked = <T>(record: Record<number, T>) =>
      Object.entries(record)
        .map(([file, value]) => [Number(file), value] as const)
        .filter(([file]) => this.isTicked(file));
    const files: EditChoice[] = leftOut.map((file) => ({ type: "leave_out", file }));
    for (const [file, text] of ticked(typed)) files.push({ type: "retype", file, text });
    for (const [file, hunks] of ticked(leftOutHunks)) {
      files.push({ type: "leave_out_hunks", file, hunks });
    }
    return { files };
  }

  #update(change: Partial<Saved>) {
    this.#saved = { ...this.#saved, ...change };
    keep(this.#key, this.open || this.changed ? this.#saved : undefined);
  }
}
