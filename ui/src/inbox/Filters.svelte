<script lang="ts">
  import Flag from "icons/flag";
  import Search from "icons/search";
  import X from "icons/x";
  import { isComposing } from "../lib/composing";
  import { t } from "../lib/i18n";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import Chip from "./Chip.svelte";
  import type { InboxState } from "./inbox.svelte";

  const KINDS = ["file", "command", "mail", "request", "business", "tool", "settings"] as const;
  const OUTCOMES = ["approved", "unasked", "failed", "discarded", "expired", "replaced"] as const;
  const PERIODS = ["hour", "day", "week", "month"] as const;

  let { inbox, onleave }: { inbox: InboxState; onleave: () => void } = $props();

  let field: HTMLInputElement;
  const view = $derived(inbox.view);
  const toggleFlagged = () => inbox.filter({ flagged: !view.flagged });

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event) || !["Escape", "Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape" && view.text) inbox.filter({ text: "" });
    onleave();
  }

  useShortcuts(() => [
    {
      id: "filter",
      label: t(`search-${view.tab}`),
      group: "list",
      keys: ["f"],
      run: () => {
        field.focus();
        field.select();
      },
    },
    {
      id: "filter-flagged",
      label: t(view.flagged ? "filter-flagged-off" : "filter-flagged-on"),
      group: "list",
      enabled: view.tab === "waiting",
      run: toggleFlagged,
    },
    {
      id: "filter-clear",
      label: t("filter-clear"),
      group: "list",
      enabled: inbox.filtered,
      run: () => inbox.clearFilter(),
    },
  ]);
</script>

<div class="filters" role="search" aria-label={t(`search-${view.tab}`)}>
  <div class="search">
    <Search size={14} />
    <input
      class="field"
      spellcheck="false"
      aria-label={t(`search-${view.tab}`)}
      aria-keyshortcuts="f"
      placeholder={t(`search-${view.tab}`)}
      data-testid="list-search"
      bind:this={field}
      bind:value={() => view.text, (text) => inbox.filter({ text })}
      {onkeydown}
    />
    {#if inbox.filtered}
      <button
        class="button quiet end"
        aria-label={t("filter-clear")}
        title={t("filter-clear")}
        data-testid="filter-clear"
        onclick={() => inbox.clearFilter()}
      >
        <X size={13} />
      </button>
    {:else}
      <kbd class="key end muted" aria-hidden="true">F</kbd>
    {/if}
  </div>
  <div class="chips">
    {#if view.tab === "history"}
      <Chip
        name="filter-outcome"
        value={view.outcome}
        options={OUTCOMES}
        onchange={(outcome) => inbox.filter({ outcome })}
      />
    {/if}
    <Chip
      name="filter-agent"
      value={view.agent}
      options={inbox.page?.agents ?? []}
      label={(agent) => agent}
      onchange={(agent) => inbox.filter({ agent })}
    />
    <Chip
      name="filter-kind"
      value={view.kind}
      options={KINDS}
      onchange={(kind) => inbox.filter({ kind })}
    />
    {#if view.tab === "history"}
      <Chip
        name="filter-period"
        value={view.period}
        options={PERIODS}
        onchange={(period) => inbox.filter({ period })}
      />
    {:else}
      <button
        class={["chip", { on: view.flagged }]}
        aria-pressed={view.flagged}
        data-testid="filter-flagged"
        onclick={toggleFlagged}
      >
        <Flag size={11} fill={view.flagged ? "currentColor" : "none"} />{t("filter-flagged")}
      </button>
    {/if}
  </div>
</div>

<style>
  .filters {
    padding: 0 10px 6px;
  }

  .search {
    position: relative;
    display: flex;
    align-items: center;
  }

  .search > :global(svg) {
    position: absolute;
    left: 8px;
    color: var(--text-muted);
  }

  .field {
    height: 28px;
    padding: 0 30px 0 28px;
    border-color: var(--border);
  }

  .end {
    position: absolute;
    right: 6px;
  }

  button.end {
    right: 1px;
  }

  .chips {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 0;
    margin-top: 5px;
  }

  .chips :global(.chip) {
    position: relative;
    display: inline-flex;
    align-items: center;
    gap: 2px;
    max-width: 150px;
    height: 24px;
    padding: 0 3px 0 6px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .chips button.chip {
    padding-right: 7px;
  }

  .chips :global(.chip:hover) {
    background: var(--surface-hover);
  }

  .chips :global(.chip.on) {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 600;
  }
</style>
