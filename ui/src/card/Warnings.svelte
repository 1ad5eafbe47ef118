<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import type { Card } from "../bindings/Card";
  import { t } from "../lib/i18n";
  import { flags, states } from "../lib/looks";
  import { retell } from "../lib/said";
  import Callout from "../widgets/Callout.svelte";

  /** More than these are only named at first, so that they leave the preview its room. */
  const MAX_EXPLAINED = 2;

  let { card, onopen }: { card: Card; onopen: (id: string) => void } = $props();

  const overlap = $derived(card.overlaps[0]);
  const others = $derived(
    card.entry.flags.filter((flag) => flag !== "overlap" && flag !== "flagged_text"),
  );
  const many = $derived(others.length + Number(!!overlap) > MAX_EXPLAINED);
  let expanded = $state(false);
  const explained = $derived(!many || expanded);
</script>

{#if card.effect?.type === "unanswerable"}
  <Callout tone="warning" icon={TriangleAlert} data-testid="unanswerable">
    <p><strong>{t("unanswerable")}</strong> {t("unanswerable-about")}</p>
    <p class="selectable">{retell(card.effect.why)}</p>
  </Callout>
{/if}
{#if card.target_moved}
  <Callout tone="warning" icon={states.stale.icon} data-testid="target-moved">
    <strong>{t("target-moved")}</strong>
    {t("target-moved-about")}
  </Callout>
{/if}
{#if others.length || overlap}
  <Callout tone="warning" icon={TriangleAlert}>
    <div class="warnings">
      <ul class={["grow", { explained }]}>
        {#each others as flag (flag)}
          <li data-testid="flag" data-flag={flag}>
            {#if explained}
              <strong>{t("flag-lead", { flag: t(`flag-${flag}`) })}</strong>
              {t(`flag-${flag}-about`)}
            {:else}
              {const Icon = $derived(flags[flag])}
              <Icon size={13} /><strong>{t(`flag-${flag}`)}</strong>
            {/if}
          </li>
        {/each}
        {#if overlap}
          <li data-testid="overlap">
            {#if explained}
              <strong>{t("overlap", { count: card.overlaps.length })}</strong>
              {t("overlap-about")}
              <button class="link" onclick={() => onopen(overlap.id)}>
                {t("overlap-open", { agent: overlap.agent })}
              </button>
            {:else}
              <flags.overlap size={13} /><strong>{t("flag-overlap")}</strong>
            {/if}
          </li>
        {/if}
      </ul>
      {#if many}
        <button class="link" aria-expanded={expanded} onclick={() => (expanded = !expanded)}>
          {t(expanded ? "flags-less" : "flags-more")}
        </button>
      {/if}
    </div>
  </Callout>
{/if}

<style>
  .warnings {
    display: flex;
    align-items: start;
    gap: 12px;
  }

  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 3px 16px;
    padding: 0;
  }

  li {
    display: flex;
    align-items: center;
    gap: 5px;
  }

  .explained li {
    display: block;
    width: 100%;
  }
</style>
