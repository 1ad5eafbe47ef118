<!-- One row of a sheet: a line, two lines side by side, a fold or a file's heading. -->
<script lang="ts">
  import ArrowDownFromLine from "@lucide/svelte/icons/arrow-down-from-line";
  import ArrowUpFromLine from "@lucide/svelte/icons/arrow-up-from-line";
  import UnfoldVertical from "@lucide/svelte/icons/unfold-vertical";
  import type { FileSummary } from "../bindings/FileSummary";
  import type { SheetLines } from "../bindings/SheetLines";
  import type { SheetRow } from "../bindings/SheetRow";
  import { t } from "../lib/i18n";
  import Cell from "./Cell.svelte";
  import Counts from "./Counts.svelte";
  import type { Frame } from "./geometry.svelte";
  import Revealed from "./Revealed.svelte";

  interface Props {
    row: SheetRow;
    index: number;
    files: FileSummary[];
    numbers: Frame["numbers"];
    onunfold: (lines: SheetLines) => void;
  }

  let { row, index, files, numbers, onunfold }: Props = $props();

  const STEP = 20;
</script>

<div class="row {row.type}" role="row" aria-rowindex={index + 1}>
  {#if row.type === "unified"}
    <Cell cell={row.cell} {numbers} />
  {:else if row.type === "split"}
    <Cell cell={row.before} numbers={["before"]} side="before" />
    <Cell cell={row.after} numbers={["after"]} side="after" />
  {:else if row.type === "fold"}
    {const lines = $derived(row.lines)}
    {const count = $derived(lines.end - lines.start)}
    <div class="band" role="cell">
      <button onclick={() => onunfold(lines)}>
        <UnfoldVertical size={12} />
        {t("preview-fold", { count })}
      </button>
      {#if count > 2 * STEP}
        {const start = $derived(t("preview-fold-start", { count: STEP }))}
        {const end = $derived(t("preview-fold-end", { count: STEP }))}
        <button
          title={start}
          aria-label={start}
          onclick={() => onunfold({ ...lines, end: lines.start + STEP })}
        >
          <ArrowDownFromLine size={12} />
          {STEP}
        </button>
        <button
          title={end}
          aria-label={end}
          onclick={() => onunfold({ ...lines, start: lines.end - STEP })}
        >
          <ArrowUpFromLine size={12} />
          {STEP}
        </button>
      {/if}
    </div>
  {:else}
    {const file = $derived(files[row.section])}
    {#if file}
      <div class="band" role="rowheader">
        <span class="path"><bdi dir="ltr"><Revealed pieces={file.path} /></bdi></span>
        <Counts added={file.added} removed={file.removed} />
      </div>
    {/if}
  {/if}
</div>

<style>
  .row {
    display: flex;
    height: var(--row);
  }

  .band {
    display: flex;
    flex: 1;
    min-width: 0;
    padding: 0 8px;
    background: var(--surface-sunken);
    box-shadow:
      inset 0 1px var(--border),
      inset 0 -1px var(--border);
  }

  button {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 0 8px;
    border: 0;
    outline-offset: -2px;
    background: none;
    color: var(--text-muted);
    font: var(--text-xs) var(--font-ui);
    white-space: nowrap;
  }

  button:hover {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .heading .band {
    gap: 12px;
    padding: 0 16px;
    background: var(--surface-hover);
    font-weight: 600;
  }

  /* The file list has the whole path. Here it loses its start, not its name. */
  .path {
    overflow: hidden;
    direction: rtl;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .path :global(.revealed) {
    white-space: pre;
  }
</style>
