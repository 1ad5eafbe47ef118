<script lang="ts">
  import type { Card } from "../bindings/Card";
  import type { Moment } from "../bindings/Moment";
  import { Reload } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { states } from "../lib/looks";
  import { retellPieces } from "../lib/said";
  import { moment } from "../lib/time";
  import Revealed from "../previews/Revealed.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { card, onopen }: { card: Card; onopen: (id: string) => void } = $props();

  let moments = $state.raw<Moment[]>([]);
  const reading = new Reload(async () => {
    moments = await ipc.timeline(card.entry.id);
  });
  const revised = $derived(moments.some(({ action }) => action !== card.entry.id));

  // It reads `card`, and so runs again with each change to it.
  $effect(() => void reading.request());

  function what({ event, actor, state, ruled }: Moment) {
    const happened = t(`moment-${event}`, { actor: actor ?? t("app-name"), state });
    if (!ruled) return happened;
    const ruling = t(`why-${ruled.cause}`, { effect: ruled.effect, rule: ruled.rule ?? "" });
    return actor ? `${happened} ${ruling}` : ruling;
  }
</script>

<!-- A long timeline scrolls, and the keyboard has to be able to reach it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section aria-labelledby="timeline" tabindex="0" data-testid="timeline">
  <h2 id="timeline" class="muted">{t("timeline")}</h2>
  <ErrorNote problem={reading.problem} />
  <ol>
    {#each moments as one, index (index)}
      {const { icon: Icon, tone } = $derived(states[one.state])}
      <li data-testid="moment">
        <span class="icon tone-{tone}"><Icon size={14} /></span>
        <p class="grow selectable">
          {what(one)}
          {#if one.needs_approval}<span class="muted">{t("moment-needs-approval")}</span>{/if}
          {#if one.reason}<q class="muted">
              <Revealed
                pieces={one.state === "discarded" ? one.reason : retellPieces(one.reason)}
              />
            </q>{/if}
          {#if revised && one.action !== moments[index - 1]?.action}
            {#if one.action === card.entry.id}
              <strong>{t("moment-this-version")}</strong>
            {:else}
              <button class="link" onclick={() => onopen(one.action)}>{t("moment-open")}</button>
            {/if}
          {/if}
        </p>
        <time class="muted" datetime={one.at}>{moment(one.at)}</time>
      </li>
    {/each}
  </ol>
</section>

<style>
  section {
    flex: none;
    max-height: 30%;
    padding: 10px 16px 4px;
    overflow-y: auto;
    border-top: 1px solid var(--border);
    outline-offset: -2px;
    font-size: var(--text-sm);
  }

  h2 {
    margin-bottom: 6px;
    font: inherit;
    font-weight: 500;
  }

  ol {
    padding: 0;
  }

  li {
    position: relative;
    display: flex;
    gap: 10px;
    padding-bottom: 8px;
  }

  li:not(:last-child)::before {
    content: "";
    position: absolute;
    inset: 18px auto 0 6.5px;
    border-left: 1px solid var(--border-strong);
  }

  .icon {
    display: flex;
    padding-top: 2px;
    color: var(--tone);
  }

  strong {
    font-weight: 600;
  }

  time {
    font-variant-numeric: tabular-nums;
  }
</style>
