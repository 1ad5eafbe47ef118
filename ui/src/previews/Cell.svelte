<!-- As much of one line as fits on a row, with its numbers and its sign. -->
<script lang="ts">
  import type { SheetCell } from "../bindings/SheetCell";
  import type { SheetSpan } from "../bindings/SheetSpan";
  import { t } from "../lib/i18n";
  import type { Frame } from "./geometry.svelte";
  import Mark from "./Mark.svelte";

  interface Props {
    cell: SheetCell | null;
    numbers: Frame["numbers"];
    side?: "before" | "after";
  }

  let { cell, numbers, side }: Props = $props();

  const SIGNS = { added: "+", removed: "−" };

  const starts = $derived(cell?.part === "start");

  function classes({ token, changed, found }: SheetSpan) {
    return [token, { changed, found: found !== undefined, current: found }];
  }

  function blanks({ glyph, text }: SheetSpan) {
    if (glyph === "tab") return "→";
    return glyph === "spaces" ? "·".repeat(text.length) : undefined;
  }

  /** A font may draw a character wider than its columns. The row is then squeezed, not cut. */
  function fit(spans: SheetSpan[]) {
    return (text: HTMLElement) => {
      if (spans.every((span) => /^[\t -~]*$/.test(span.text))) return;
      const frame = requestAnimationFrame(() => {
        const ratio = text.clientWidth / text.scrollWidth;
        if (ratio < 1) text.style.scale = `${ratio} 1`;
      });
      return () => {
        cancelAnimationFrame(frame);
        text.style.scale = "";
      };
    };
  }
</script>

<div class={["cell", cell?.change ?? "absent"]} role="cell" data-side={side}>
  {#if cell}
    {#each numbers as number (number)}
      <span class="number">{starts ? cell[number] : ""}</span>
    {/each}
    {#if starts && cell.change !== "same"}
      <span class="sign" role="img" aria-label={t(`preview-line-${cell.change}`)}>
        {SIGNS[cell.change]}
      </span>
    {:else}
      <span class="sign wrapped" aria-hidden="true">{cell.part === "wrapped" ? "↪" : ""}</span>
    {/if}
    {#if cell.part === "no_newline"}
      <span class="note">{t("preview-no-newline")}</span>
    {:else}
      <span
        class={["text", { quoted: cell.quoted }]}
        style:margin-left="{cell.indent}ch"
        {@attach fit(cell.spans)}
      >
        {#each cell.spans as span, index (index)}<span
            class={classes(span)}
            data-blanks={blanks(span)}
          >
            {#if span.glyph === "mark"}<Mark name={span.text} />{:else}{span.text}{/if}
          </span>{/each}
      </span>
    {/if}
  {/if}
</div>

<style>
  .cell {
    --strong: transparent;
    --ink: var(--text-muted);
    display: flex;
    flex: 1 1 0;
    min-width: 0;
  }

  .cell[data-side="after"] {
    box-shadow: inset 1px 0 var(--border);
  }

  .added {
    --strong: var(--diff-add-strong);
    --ink: var(--diff-add);
    background: var(--diff-add-bg);
  }

  .removed {
    --strong: var(--diff-remove-strong);
    --ink: var(--diff-remove);
    background: var(--diff-remove-bg);
  }

  .absent {
    background: var(--surface-sunken);
  }

  .number,
  .sign {
    flex: none;
    color: var(--ink);
  }

  .number {
    width: var(--number);
    padding-right: 1ch;
    text-align: right;
  }

  .sign {
    width: 2ch;
  }

  .sign:first-child {
    margin-left: 2px;
  }

  .wrapped,
  .note {
    color: var(--text-muted);
  }

  .note {
    font: italic var(--text-xs) / var(--row) var(--font-ui);
    white-space: nowrap;
  }

  .text {
    flex: 1;
    min-width: 0;
    transform-origin: left;
    white-space: pre;
    tab-size: 4;
    cursor: text;
    -webkit-user-select: text;
    user-select: text;
  }

  :global([data-selecting="before"]) [data-side="after"] .text,
  :global([data-selecting="after"]) [data-side="before"] .text {
    -webkit-user-select: none;
    user-select: none;
  }

  /* Right-to-left letters must not pull their neighbours out of order. */
  .text > span {
    unicode-bidi: isolate;
  }

  .quoted {
    position: relative;
  }

  .quoted::before {
    position: absolute;
    inset: 0 auto 0 -2ch;
    border-left: 2px solid var(--border-strong);
    content: "";
  }

  .changed {
    padding-block: 2px;
    background-color: var(--strong);
  }

  /* Drawn over the blanks, so that a copy holds the blanks themselves. */
  [data-blanks]::before {
    position: absolute;
    color: var(--ink);
    content: attr(data-blanks);
  }

  .comment {
    color: var(--syntax-comment);
  }

  .constant {
    color: var(--syntax-constant);
  }

  .function {
    color: var(--syntax-function);
  }

  .keyword {
    color: var(--syntax-keyword);
  }

  .property {
    color: var(--syntax-property);
  }

  .inserted {
    color: var(--diff-add);
  }

  .deleted {
    color: var(--diff-remove);
  }

  .string {
    color: var(--syntax-string);
  }

  .type {
    color: var(--syntax-type);
  }

  /* Syntax colours are too faint on the stronger backgrounds. */
  .changed,
  .found {
    color: var(--text);
  }

  .found {
    background-color: var(--search-match);
  }

  .current {
    outline: 2px solid var(--warning);
    border-radius: 2px;
  }
</style>
