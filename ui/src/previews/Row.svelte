<!-- One row of a sheet: a line, two lines side by side, a fold or a file's heading. -->
<script lang="ts">
  import type { FileSummary } from "../bindings/FileSummary";
  import type { SheetLines } from "../bindings/SheetLines";
  import type { SheetRow } from "../bindings/SheetRow";
  import Cell from "./Cell.svelte";
  import Counts from "./Counts.svelte";
  import Fold from "./Fold.svelte";
  import type { Frame } from "./geometry.svelte";
  import Revealed from "./Revealed.svelte";

  interface Props {
    row: SheetRow;
    index: number;
    top: number;
    files: FileSummary[];
    numbers: Frame["numbers"];
    onunfold: (lines: SheetLines) => void;
  }

  let { row, index, top, files, numbers, onunfold }: Props = $props();

  const file = $derived(row.type === "heading" ? files[row.section] : undefined);
</script>

<div class="row {row.type}" role="row" aria-rowindex={index + 1} style:top="{top}px">
  {#if row.type === "unified"}
    <Cell cell={row.cell} {numbers} />
  {:else if row.type === "split"}
    <Cell cell={row.before} numbers={["before"]} side="before" />
    <Cell cell={row.after} numbers={["after"]} side="after" />
  {:else if row.type === "fold"}
    <div class="band" role="cell"><Fold lines={row.lines} {onunfold} /></div>
  {:else if file}
    <div class="band" role="rowheader">
      <span class="path"><bdi dir="ltr"><Revealed pieces={file.path} /></bdi></span>
      <Counts added={file.added} removed={file.removed} />
    </div>
  {/if}
</div>

<style>
  .row {
    display: flex;
    position: absolute;
    inset-inline: 0;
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
