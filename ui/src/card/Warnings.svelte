<script lang="ts">
  import type { Card } from "../bindings/Card";
  import { t } from "../lib/i18n";
  import { flags, states } from "../lib/looks";
  import Callout from "../widgets/Callout.svelte";

  let { card, onopen }: { card: Card; onopen: (id: string) => void } = $props();

  const overlap = $derived(card.overlaps[0]);
</script>

{#if card.target_moved}
  <Callout tone="warning" icon={states.stale.icon} data-testid="target-moved">
    <strong>{t("target-moved")}</strong>
    {t("target-moved-about")}
  </Callout>
{/if}
{#each card.entry.flags.filter((flag) => flag !== "overlap") as flag (flag)}
  <Callout tone="warning" icon={flags[flag]} data-testid="flag" data-flag={flag}>
    <strong>{t("flag-lead", { flag: t(`flag-${flag}`) })}</strong>
    {t(`flag-${flag}-about`)}
  </Callout>
{/each}
{#if overlap}
  <Callout tone="warning" icon={flags.overlap} data-testid="overlap">
    <strong>{t("overlap", { count: card.overlaps.length })}</strong>
    {t("overlap-about")}
    <button class="link" onclick={() => onopen(overlap.id)}>
      {t("overlap-open", { agent: overlap.agent })}
    </button>
  </Callout>
{/if}
