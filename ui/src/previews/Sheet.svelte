<!-- Scrolls through a preview's rows, of which only those near the screen exist. -->
<script lang="ts">
  import ArrowDown from "icons/arrow-down";
  import ArrowUp from "icons/arrow-up";
  import { untrack } from "svelte";
  import type { FileSummary } from "../bindings/FileSummary";
  import { t } from "../lib/i18n";
  import { room, ROW_HEIGHT } from "./geometry.svelte";
  import type { Pager } from "./pager.svelte";
  import Row from "./Row.svelte";

  interface Props {
    pager: Pager;
    files: FileSummary[];
    label: string;
    /** It takes no more height than its rows need. */
    snug?: boolean;
    /** It points out rows that were skipped. */
    guided: boolean;
  }

  let { pager, files, label, snug, guided }: Props = $props();

  untrack(() => pager).follow();

  /** Browsers cannot make an element much higher. Beyond it, a pixel scrolls more than a pixel. */
  const MAX_HEIGHT = 16_000_000;
  const RULER_COLUMNS = 100;
  /** Rows drawn beyond each edge, because the browser scrolls before it says so. */
  const EDGE_ROWS = 12;
  /** Rows are placed from the start of a block, so that a scroll moves and repaints none of them. */
  const BLOCK_ROWS = 4096;

  let scroller = $state<HTMLElement>();
  let width = $state(0);
  let height = $state(0);
  let rulerWidth = $state(0);
  let scrollTop = $state(0);
  /** None until the first paint, which need not wait for rows that nobody sees. */
  let edge = $state(0);
  /** The side that a selection began in, so that it does not take in the other. */
  let selecting = $state<string>();

  const page = $derived(pager.page);
  const fullHeight = $derived((page?.total ?? 0) * ROW_HEIGHT);
  const scale = $derived(
    fullHeight > MAX_HEIGHT ? (fullHeight - height) / (MAX_HEIGHT - height) : 1,
  );
  const first = $derived(Math.max(page?.first ?? 0, Math.floor(pager.top) - edge));
  const end = $derived(Math.max(first, Math.ceil(pager.top + pager.height) + edge));
  const rows = $derived(page?.rows.slice(first - page.first, end - page.first) ?? []);
  const block = $derived(first - (first % BLOCK_ROWS));
  const offset = $derived(block * ROW_HEIGHT - Math.round(scrollTop * (scale - 1)));
  const below = $derived(Math.ceil((page?.total ?? 0) - pager.top - pager.height - 0.25));
  const skipped = $derived(guided && !pager.allSeen && pager.seenTo < Math.floor(pager.top));

  $effect(() => {
    if (width > 0 && rulerWidth > 0) room.columns = (width * RULER_COLUMNS) / rulerWidth;
    pager.height = height / ROW_HEIGHT;
  });

  $effect(() => {
    if (!scroller || !pager.destination) return;
    scroller.scrollTop = (pager.destination.row * ROW_HEIGHT) / scale;
    pager.destination = undefined;
  });

  $effect(() => {
    const timer = setTimeout(() => (edge = EDGE_ROWS), 100);
    return () => clearTimeout(timer);
  });

  function onscroll() {
    scrollTop = scroller?.scrollTop ?? 0;
    pager.top = (scrollTop * scale) / ROW_HEIGHT;
  }

  function onpointerdown({ target }: PointerEvent) {
    selecting = (target as Element).closest<HTMLElement>("[data-side]")?.dataset.side;
  }
</script>

<div
  class={["sheet", { listing: files.length === 0 }]}
  style:--row="{ROW_HEIGHT}px"
  style:flex={snug ? `0 1 ${Math.max(ROW_HEIGHT, fullHeight) + ROW_HEIGHT / 2}px` : undefined}
>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must take the focus) -->
  <div
    class="scroller"
    role="region"
    aria-label={label}
    aria-busy={!page}
    tabindex="0"
    data-testid="diff"
    data-selecting={selecting}
    bind:this={scroller}
    bind:clientWidth={width}
    bind:clientHeight={height}
    {onscroll}
    {onpointerdown}
  >
    <div class="ruler" style:width="{RULER_COLUMNS}ch" bind:clientWidth={rulerWidth}></div>
    {#if page}
      <div class="extent" style:height="{Math.min(fullHeight, MAX_HEIGHT)}px">
        <div
          class="rows"
          role="table"
          aria-label={label}
          aria-rowcount={page.total}
          style:top="{offset}px"
          style:--number="{page.frame.numberColumns}ch"
        >
          {#each rows as row, index (first + index)}
            <Row
              {row}
              {files}
              index={first + index}
              top={(first + index - block) * ROW_HEIGHT}
              numbers={page.frame.numbers}
              onunfold={(lines) => pager.unfold(lines)}
            />
          {/each}
        </div>
      </div>
    {/if}
  </div>
  {#if skipped}
    <button class="more" data-testid="diff-skipped" onclick={() => pager.scrollTo(pager.seenTo)}>
      <ArrowUp size={12} />
      {t("preview-skipped")}
    </button>
  {:else if height > 0 && below > 0}
    <button class="more" data-testid="diff-more" onclick={() => pager.turnPage(1)}>
      <ArrowDown size={12} />
      {t("preview-more-below", { count: below })}
    </button>
  {/if}
</div>

<style>
  .sheet {
    display: flex;
    position: relative;
    flex: 1;
    min-height: 0;
  }

  .listing {
    min-height: calc(1.5 * var(--row));
    margin-top: 8px;
  }

  .scroller {
    position: absolute;
    inset: 0;
    overflow: hidden scroll;
    outline-offset: -2px;
    font: var(--text-sm) / var(--row) var(--font-mono);
    font-variant-ligatures: none;
    overflow-anchor: none;
  }

  .ruler {
    position: absolute;
    height: 1px;
    visibility: hidden;
  }

  .extent {
    position: relative;
    overflow: clip;
  }

  .rows {
    position: absolute;
    inset-inline: 0;
  }

  .more {
    display: flex;
    position: absolute;
    right: 18px;
    bottom: 8px;
    align-items: center;
    gap: 4px;
    padding: 2px 10px 2px 8px;
    border: 1px solid var(--border-strong);
    border-radius: 999px;
    background: var(--surface-raised);
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
  }

  .more:hover {
    background: var(--surface-hover);
  }
</style>
