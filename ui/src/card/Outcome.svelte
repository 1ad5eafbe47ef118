<script lang="ts">
  import type { Card } from "../bindings/Card";
  import { t } from "../lib/i18n";
  import { states } from "../lib/looks";
  import { moment } from "../lib/time";
  import Revealed from "../previews/Revealed.svelte";
  import Callout from "../widgets/Callout.svelte";

  let { card, onopen }: { card: Card; onopen: (id: string) => void } = $props();

  const { state, updated_at } = $derived(card.entry);
  const replacement = $derived(card.replaced_by);
  const name = $derived(state === "discarded" && !card.decided_by ? "withdrawn" : state);
</script>

<Callout {...states[state]} role="status" data-testid="outcome">
  <p>
    <strong>{t("outcome-lead", { state: t(`state-${name}`) })}</strong>
    {t(`outcome-${name}`, { performer: card.performer })}
    {#if replacement}
      <button class="link" onclick={() => onopen(replacement)}>{t("outcome-replacement")}</button>
    {/if}
  </p>
  {#if card.reason}<p class="selectable">
      <span class="muted">{t("outcome-reason")}</span>
      <Revealed pieces={card.reason} />
    </p>{/if}
  <p class="muted when">
    {card.decided_by
      ? t("outcome-by", { operator: card.decided_by, time: moment(updated_at) })
      : moment(updated_at)}
  </p>
  {#if card.result}
    <details open={card.performer === "agent" || state !== "applied"}>
      <summary class="muted">{t(`result-${card.performer}`)}</summary>
      <p class="text mono selectable"><Revealed pieces={card.result} /></p>
    </details>
  {/if}
</Callout>

<style>
  .text {
    white-space: pre-wrap;
  }

  .when,
  details {
    margin-top: 2px;
    font-size: var(--text-sm);
  }
</style>
