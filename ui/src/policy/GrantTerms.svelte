<!-- A grant that is on offer: in plain words, for how long, and as the rule that would be saved. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { GrantOffer } from "../bindings/GrantOffer";
  import { t } from "../lib/i18n";
  import { moment } from "../lib/time";
  import Revealed from "../previews/Revealed.svelte";

  /** `children` is the choice of its span. */
  let { offer, children }: { offer: GrantOffer; children: Snippet } = $props();

  const { agent, verb, session, until } = $derived(offer);
</script>

<div data-testid="always-words">
  <p>{t("always-lets", { agent, verb })}</p>
  <p class="subject mono selectable"><bdi>{offer.about}</bdi></p>
</div>
<div>
  {@render children()}
  <p class="small muted">
    {t(`always-ends-${offer.span}`, { session: session ?? "", time: until ? moment(until) : "" })}
  </p>
</div>
<div>
  <h3>{t("always-rule")}</h3>
  <dl class="small">
    <dt class="muted">{t("always-kind")}</dt>
    <dd class="mono selectable">{offer.kind}</dd>
    <dt class="muted">{t("always-when")}</dt>
    <dd class="mono selectable" data-testid="always-when"><Revealed pieces={offer.when} /></dd>
    {#if offer.instead_of.length}
      <dt class="muted">{t("always-instead")}</dt>
      <dd class="mono selectable">{offer.instead_of.join(", ")}</dd>
    {/if}
  </dl>
  <p class="small muted">{t("always-rest")}</p>
</div>

<style>
  div {
    overflow-wrap: anywhere;
  }

  .subject {
    margin-top: 4px;
    font-weight: 600;
  }

  h3 {
    font: inherit;
    font-weight: 500;
  }

  .small {
    font-size: var(--text-sm);
  }

  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    align-items: baseline;
    gap: 3px 14px;
    margin: 4px 0;
    padding: 8px 12px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface-sunken);
  }
</style>
