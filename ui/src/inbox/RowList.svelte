<!-- Only the rows near the viewport are asked for and drawn. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { t } from "../lib/i18n";
  import EntryRow from "./EntryRow.svelte";
  import type { InboxState } from "./inbox.svelte";

  const ROW_HEIGHT = 56;
  /** Rows are read in blocks, with one to spare on each side. */
  const BLOCK = 16;

  let { inbox }: { inbox: InboxState } = $props();

  let list: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  const offset = $derived(Math.max(0, Math.floor(scrollTop / ROW_HEIGHT / BLOCK) - 1) * BLOCK);
  const limit = $derived((Math.ceil(height / ROW_HEIGHT / BLOCK) + 3) * BLOCK);
  const page = $derived(inbox.page);

  $effect(() => {
    const range = [offset, limit] as const;
    untrack(() => inbox.showRows(...range));
  });

  // Follows the selection when it changes, but not a row that others push along.
  $effect(() => {
    if (inbox.selected === null) return;
    const top = untrack(() => inbox.position) * ROW_HEIGHT;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
  });

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    void inbox.move(event.key === "ArrowDown" ? 1 : -1);
  }

  function onclick({ target }: MouseEvent) {
    const id = (target as Element).closest<HTMLElement>("[role='option']")?.dataset.id;
    if (id) inbox.select(id);
  }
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
  {onkeydown}
  {onclick}
>
  {#if page}
    <div
      style:height="{page.total * ROW_HEIGHT}px"
      style:padding-top="{Math.min(page.offset, page.total) * ROW_HEIGHT}px"
      style:--row-height="{ROW_HEIGHT}px"
    >
      {#each page.entries as entry, index (entry.id)}
        <EntryRow
          {entry}
          time={inbox.tab === "waiting" ? entry.created_at : entry.updated_at}
          selected={entry.id === inbox.selected}
          position={page.offset + index + 1}
          total={page.total}
        />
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
