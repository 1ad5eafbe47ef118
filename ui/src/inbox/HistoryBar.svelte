<!-- The history's count, its exports and the audit check. The palette offers them on either tab. -->
<script lang="ts">
  import Check from "icons/check";
  import Download from "icons/download";
  import ShieldCheck from "icons/shield-check";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import Callout from "../widgets/Callout.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import AuditDialog from "./AuditDialog.svelte";
  import type { InboxState } from "./inbox.svelte";

  let { inbox }: { inbox: InboxState } = $props();

  const saving = new Call();
  let saved = $state<string | null>(null);
  let auditing = $state(false);
  const page = $derived(inbox.page?.tab === "history" ? inbox.page : null);

  function save(write: () => Promise<string | null>) {
    saved = null;
    return saving.run(async () => (saved = await write()));
  }

  const exportHistory = () => save(() => ipc.exportHistory(inbox.view));

  function showAudit(open: boolean) {
    saved = saving.problem = null;
    auditing = open;
  }

  $effect(() => {
    void [inbox.view, inbox.raised];
    showAudit(false);
  });

  useShortcuts(() => [
    { id: "audit", label: t("audit-check"), group: "app", run: () => showAudit(true) },
    {
      id: "export-history",
      label: t("export-history"),
      group: "app",
      enabled: Boolean(page?.total),
      run: exportHistory,
    },
  ]);
</script>

{#snippet report()}
  <ErrorNote problem={saving.problem} />
  {#if saved}
    <Callout tone="good" icon={Check} role="status" data-testid="exported">
      <p class="selectable">{t("exported", { path: saved })}</p>
    </Callout>
  {/if}
{/snippet}

{#if auditing}
  <AuditDialog onexport={() => save(ipc.exportAudit)} onclose={() => showAudit(false)}>
    {@render report()}
  </AuditDialog>
{:else if saved || saving.problem}
  <div class="report">{@render report()}</div>
{/if}
{#if page}
  <div class="bar line">
    <span class="grow clipped muted" role="status" data-testid="history-count">
      {t(page.capped ? "history-count-capped" : "history-count", { count: page.total })}
    </span>
    <button
      class="button quiet"
      title={t("export-history")}
      disabled={!page.total}
      data-testid="export-history"
      onclick={exportHistory}
    >
      <Download size={13} />{t("export-history-short")}
    </button>
    <button
      class="button quiet"
      title={t("audit-check")}
      data-testid="audit-check"
      onclick={() => showAudit(true)}
    >
      <ShieldCheck size={13} />{t("audit-short")}
    </button>
  </div>
{/if}

<style>
  .bar {
    flex: none;
    gap: 0;
    height: 32px;
    padding: 0 8px 0 14px;
    border-top: 1px solid var(--border);
    font-size: var(--text-sm);
  }

  .bar .button {
    gap: 4px;
  }

  .report {
    padding: 6px;
    font-size: var(--text-sm);
  }
</style>
