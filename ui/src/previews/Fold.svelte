<!-- Stands for unchanged lines, and shows all of them or some from either end. -->
<script lang="ts">
  import ArrowDownFromLine from "icons/arrow-down-from-line";
  import ArrowUpFromLine from "icons/arrow-up-from-line";
  import UnfoldVertical from "icons/unfold-vertical";
  import type { SheetLines } from "../bindings/SheetLines";
  import { t } from "../lib/i18n";

  let { lines, onunfold }: { lines: SheetLines; onunfold: (lines: SheetLines) => void } = $props();

  const STEP = 20;

  const count = $derived(lines.end - lines.start);
  const ends = $derived([
    {
      icon: ArrowDownFromLine,
      label: t("preview-fold-start", { count: STEP }),
      start: lines.start,
    },
    {
      icon: ArrowUpFromLine,
      label: t("preview-fold-end", { count: STEP }),
      start: lines.end - STEP,
    },
  ]);
</script>

<button data-testid="diff-fold" onclick={() => onunfold(lines)}>
  <UnfoldVertical size={12} />
  {t("preview-fold", { count })}
</button>
{#if count > 2 * STEP}
  {#each ends as { icon: Icon, label, start } (label)}
    <button
      title={label}
      aria-label={label}
      onclick={() => onunfold({ ...lines, start, end: start + STEP })}
    >
      <Icon size={12} />
      {STEP}
    </button>
  {/each}
{/if}

<style>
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
</style>
