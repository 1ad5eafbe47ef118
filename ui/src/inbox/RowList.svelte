<!-- Only the rows near the viewport are asked for and drawn. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { InboxPage } from "../bindings/InboxPage";
  import type { ListView } from "../bindings/ListView";
  import { t } from "../lib/i18n";
  import EntryRow from "./EntryRow.svelte";
  import { groupAt, HEADING_HEIGHT, positionAt, ROW_HEIGHT, runsOf, topOf } from "./geometry";
  import GroupHeading from "./GroupHeading.svelte";
  import type { InboxState } from "./inbox.svelte";

  /** Rows are read in blocks, with one to spare on each side. */
  const BLOCK = 8;
  /** A new list is painted before the rows below the viewport are made. */
  const SPARE_ROWS_AFTER_MS = 150;

  let { inbox }: { inbox: InboxState } = $props();

  let list: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  const page = $derived(inbox.page);
  const grouped = $derived(Boolean(page?.group_starts.length));
  const first = $derived(page ? positionAt(page, scrollTop) : 0);
  /** The view whose spare rows are drawn. */
  let settled = $state.raw<ListView>();
  const runs = $derived.by(() => {
    if (!page) return [];
    if (settled === inbox.view) return runsOf(page);
    const end = Math.max(0, positionAt(page, scrollTop + height) + 1 - page.offset);
    return runsOf({ ...page, entries: page.entries.slice(0, end) });
  });
  const offset = $derived(Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK);
  const limit = $derived((Math.ceil(height / ROW_HEIGHT / BLOCK) + 3) * BLOCK);

  export const focus = () => list.focus();

  function scrollTo(top: number) {
    list.scrollTop = top;
    scrollTop = list.scrollTop;
  }

  $effect(() => {
    const { view } = inbox;
    const timer = setTimeout(() => (settled = view), SPARE_ROWS_AFTER_MS);
    return () => clearTimeout(timer);
  });

  // Rows that come and go above the viewport leave what is in it where it was.
  let drawn: InboxPage | null = null;
  $effect(() => {
    const [before, now] = [drawn, page];
    drawn = now;
    const top = untrack(() => scrollTop);
    if (!before || !now || top === 0) return;
    const position = positionAt(before, top);
    const id = before.entries[position - before.offset]?.id;
    const index = now.entries.findIndex((entry) => entry.id === id);
    const shift = topOf(now, now.offset + index) - topOf(before, position);
    if (index >= 0 && shift !== 0) scrollTo(top + shift);
  });

  // Follows the selection when it changes, but not a row that others push along.
  $effect(() => {
    void inbox.revealed;
    untrack(() => {
      if (!page) return;
      const top = topOf(page, inbox.position);
      const lowest = top + ROW_HEIGHT - list.clientHeight;
      scrollTo(Math.min(top - (grouped ? HEADING_HEIGHT : 0), Math.max(list.scrollTop, lowest)));
    });
  });

  $effect(() => {
    const range = [offset, limit] as const;
    untrack(() => inbox.showRows(...range));
  });

  function onkeydown(event: KeyboardEvent) {
    const step = ({ ArrowDown: 1, ArrowUp: -1 } as const)[event.key];
    const end = { Home: 0, End: Infinity }[event.key];
    if (step) void (event.shiftKey && grouped ? inbox.extend(step) : inbox.move(step));
    else if (end !== undefined) void inbox.selectAt(end);
    else return;
    event.preventDefault();
  }

  /** A click is on the row where the button went down and up, or on none. */
  function onclick(event: MouseEvent) {
    const target = event.target as Element;
    const id = target.closest<HTMLElement>("[role='option']")?.dataset.id;
    if (!id) return;
    const ticking = target.closest("[data-tick]") || event.ctrlKey || event.metaKey;
    if (grouped && event.shiftKey) void inbox.ticks.range(inbox.selected, id);
    else if (grouped && ticking) inbox.ticks.toggle(id);
    else inbox.select(id);
  }

  /** The loaded rows begin with a heading only if their first row does. */
  const padding = (page: InboxPage) =>
    topOf(page, Math.min(page.offset, page.total)) -
    (grouped && groupAt(page, page.offset).start === page.offset ? HEADING_HEIGHT : 0);
</script>

<div
  class="list"
  role="listbox"
  tabindex="0"
  aria-label={t(`tab-${inbox.tab}`)}
  aria-activedescendant={page?.entries.find(({ id }) => id === inbox.selected)?.id}
  bind:this={list}
  bind:clientHeight={height}
  onscroll={() => (scrollTop = list.scrollTop)}
  onpointermove={() => inbox.holdStill()}
  {onkeydown}
  {onclick}
>
  {#if page}
    <div
      style:height="{topOf(page, page.total)}px"
      style:padding-top="{padding(page)}px"
      style:--row-height="{ROW_HEIGHT}px"
      style:--heading-height="{HEADING_HEIGHT}px"
    >
      {#each runs as run (grouped ? run.key : "")}
        {const { gate, agent, project, session } = $derived(run.first)}
        <div
          role={grouped ? "group" : undefined}
          aria-label={grouped
            ? [gate, agent, project, session].filter(Boolean).join(", ")
            : undefined}
        >
          {#if grouped && run.position === run.start}
            <GroupHeading
              {agent}
              {project}
              {session}
              count={run.count}
              ticked={run.entries.filter(({ id }) => inbox.ticks.ids.has(id)).length /
                run.entries.length}
              ontick={() => inbox.ticks.group(run.first, run)}
            />
          {/if}
          {#each run.entries as entry, row (entry.id)}
            <EntryRow
              {entry}
              tab={page.tab}
              selected={entry.id === inbox.selected}
              ticked={inbox.ticks.ids.has(entry.id)}
              ticking={inbox.ticks.ids.size > 0}
              position={run.position - run.start + row + 1}
              total={page.capped ? -1 : run.count}
            />
          {/each}
        </div>
      {/each}
    </div>
  {/if}
</div>

<style>
  .list {
    flex: 1;
    min-height: 0;
    padding: 0 6px;
    overflow-y: auto;
    overflow-anchor: none;
    outline-offset: -2px;
  }

  .list[aria-activedescendant] {
    outline: none;
  }

  .list:focus-visible :global([aria-selected="true"]) {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
</style>
