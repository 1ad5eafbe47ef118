<!-- The keys for ticking, and what can be done with the ticked requests. -->
<script lang="ts">
  import X from "icons/x";
  import { untrack } from "svelte";
  import type { Decision } from "../bindings/Decision";
  import { t } from "../lib/i18n";
  import { useShortcuts, type Shortcut } from "../lib/shortcuts.svelte";
  import { Batch } from "./batch.svelte";
  import BatchDialog from "./BatchDialog.svelte";
  import { groupAt } from "./geometry";
  import type { InboxState } from "./inbox.svelte";
  import { MAX_TICKS } from "./ticks.svelte";

  let { inbox }: { inbox: InboxState } = $props();

  let batch = $state<Batch>();
  const ticks = $derived(inbox.ticks);
  const count = $derived(ticks.ids.size);

  const start = (decision: Decision) => (batch = new Batch([...ticks.ids], decision));

  function onclose(open?: string) {
    const ran = batch?.stage === "done";
    batch = undefined;
    if (ran) ticks.clear();
    if (open) inbox.select(open);
    else if (ran) void inbox.moveOn();
  }

  // A notification's card would otherwise open behind the summary.
  $effect(() => {
    void inbox.raised;
    untrack(() => batch?.stage !== "running" && (batch = undefined));
  });

  useShortcuts(() => {
    const { page, row, position } = inbox;
    const listed = inbox.tab === "waiting" && Boolean(page?.total);
    const one = (id: string, key: string, enabled: boolean, run: () => unknown): Shortcut => {
      return { id, label: t(id), group: "select", keys: [key], enabled, run };
    };
    const tickGroup = () => page && row && ticks.group(row, groupAt(page, position));
    return [
      one("tick-one", "x", listed && Boolean(row), () => row && ticks.toggle(row.id)),
      { ...one("tick-down", "J", listed, () => inbox.extend(1)), repeats: true },
      { ...one("tick-up", "K", listed, () => inbox.extend(-1)), repeats: true },
      one("tick-range", "X", listed && Boolean(row), () => row && ticks.range(null, row.id)),
      one("tick-group", "g", listed && Boolean(row), tickGroup),
      one("tick-all", "Ctrl+a", listed, () => ticks.all()),
      one("tick-none", "Escape", count > 0, () => ticks.clear()),
      one("ticked-approve", "A", count > 0, () => start("approve")),
      one("ticked-discard", "D", count > 0, () => start("discard")),
    ];
  });

  $effect(() => {
    if (batch?.stage === "running") return inbox.deferChanges();
  });
</script>

<span class="visually-hidden" role="status">{count ? t("ticked", { count }) : ""}</span>
{#if count}
  <div class="bar" data-testid="ticked">
    <p class="line">
      <b>{t(count === MAX_TICKS ? "ticked-most" : "ticked", { count })}</b>
      <button
        class="button quiet"
        aria-label={t("tick-none")}
        title={t("tick-none")}
        onclick={() => ticks.clear()}
      >
        <X size={14} />
      </button>
    </p>
    {#each ["discard", "approve"] as const as decision (decision)}
      <button
        class={["button", { primary: decision === "approve" }]}
        aria-keyshortcuts={decision === "approve" ? "Shift+A" : "Shift+D"}
        data-testid="ticked-{decision}"
        onclick={() => start(decision)}
      >
        {t(`ticked-${decision}-short`)}
        <kbd aria-hidden="true">⇧{decision === "approve" ? "A" : "D"}</kbd>
      </button>
    {/each}
  </div>
{/if}
{#if batch}<BatchDialog {batch} {onclose} />{/if}

<style>
  .bar {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 6px;
    padding: 5px 10px 10px;
    border-top: 1px solid var(--border);
    background: var(--accent-soft);
  }

  p {
    flex-basis: 100%;
    justify-content: space-between;
    padding-left: 4px;
  }

  b {
    font-weight: 600;
  }

  .bar > .button {
    flex: auto;
    padding: 0 6px;
  }
</style>
