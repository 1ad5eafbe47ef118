<script lang="ts">
  import type { Card } from "../bindings/Card";
  import { t } from "../lib/i18n";
  import { states } from "../lib/looks";
  import { retellPieces } from "../lib/said";
  import { moment } from "../lib/time";
  import Pane from "../previews/Pane.svelte";
  import ReportView from "../previews/ReportView.svelte";
  import Revealed from "../previews/Revealed.svelte";
  import Callout from "../widgets/Callout.svelte";

  let { card, onopen }: { card: Card; onopen: (id: string) => void } = $props();

  const { state, updated_at, by_rule } = $derived(card.entry);
  const report = $derived(card.result);
  /** A change's own rows say how each one went. */
  const open = $derived(
    card.preview?.body.type !== "change" && (report?.type !== "files" || state !== "applied"),
  );
  const replacement = $derived(card.replaced_by);
  const name = $derived(state === "discarded" && !card.decided_by ? "withdrawn" : state);
</script>

<Callout {...states[state]} role="status" data-testid="outcome">
  <p>
    <strong>{t("outcome-lead", { state: t(`state-${name}`) })}</strong>
    {t(`outcome-${name}`, {
      performer: card.performer,
      verb: card.entry.verb,
      effect: card.effect?.type ?? "",
    })}
    {#if replacement}
      <button class="link" onclick={() => onopen(replacement)}>{t("outcome-replacement")}</button>
    {/if}
  </p>
  {#if card.reason}<p class="selectable">
      <span class="muted">{t("outcome-reason")}</span>
      <Revealed
        pieces={card.entry.state === "discarded" ? card.reason : retellPieces(card.reason)}
      />
    </p>{/if}
  <p class="muted when">
    {card.decided_by && !by_rule
      ? t("outcome-by", { operator: card.decided_by, time: moment(updated_at) })
      : by_rule
        ? `${t(`by-rule-${by_rule}`)} · ${moment(updated_at)}`
        : moment(updated_at)}
  </p>
</Callout>
{#if report}
  <details {open} data-testid="report">
    <summary>
      <span class="muted">{t(`result-${card.performer}`)}</span>
      {#if report.type === "command"}
        <span class="tag tone-{report.exit_code === 0 ? 'good' : 'danger'}">
          {report.exit_code === null
            ? t("report-stopped")
            : t("report-exit", { code: report.exit_code })}
        </span>
      {:else if report.type === "http"}
        <span
          class="tag tone-{report.status < 300
            ? 'good'
            : report.status < 400
              ? 'warning'
              : 'danger'}"
        >
          {report.status}
          {report.phrase}
        </span>
      {/if}
    </summary>
    <Pane label={t(`result-${card.performer}`)} style="max-height: 17vh; padding: 0 12px 8px">
      <div class="stack"><ReportView {report} /></div>
    </Pane>
  </details>
{/if}

<style>
  .when {
    margin-top: 2px;
    font-size: var(--text-sm);
  }

  details {
    flex: none;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font-size: var(--text-sm);
  }

  summary {
    padding: 5px 12px;
  }

  .tag {
    margin-left: 6px;
  }

  .stack {
    gap: 6px;
  }
</style>
