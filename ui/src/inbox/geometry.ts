// Where a list's rows and headings lie, worked out from the positions at which groups start.
import type { InboxPage } from "../bindings/InboxPage";

export const ROW_HEIGHT = 56;
export const HEADING_HEIGHT = 30;

/** The first of 0..count for which `past` holds, or `count`. */
function bisect(count: number, past: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (past(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const headingsTo = ({ group_starts }: InboxPage, position: number) =>
  bisect(group_starts.length, (group) => (group_starts[group] ?? 0) > position);

export const topOf = (page: InboxPage, position: number) =>
  position * ROW_HEIGHT + headingsTo(page, position) * HEADING_HEIGHT;

export const positionAt = (page: InboxPage, y: number) =>
  bisect(page.total, (position) => topOf(page, position) + ROW_HEIGHT > y);

/** The rows of the group that holds `position`. A list without groups is one. */
export function groupAt(page: InboxPage, position: number) {
  const next = headingsTo(page, position);
  const start = page.group_starts[next - 1] ?? 0;
  return { start, count: (page.group_starts[next] ?? page.total) - start };
}

/** The loaded rows, cut where a group starts. */
export function runsOf(page: InboxPage) {
  const cuts = page.entries
    .map((first, index) => ({ first, index, group: groupAt(page, page.offset + index) }))
    .filter(({ index, group }) => index === 0 || group.start === page.offset + index);
  const names = cuts.map(({ first }) => `${first.gate} ${first.agent} ${first.session}`);
  return cuts.map(({ first, index, group }, run) => ({
    ...group,
    // Two sessions can be drawn alike.
    key: `${names[run]} ${names.slice(0, run).filter((name) => name === names[run]).length}`,
    first,
    position: page.offset + index,
    entries: page.entries.slice(index, cuts[run + 1]?.index),
  }));
}
