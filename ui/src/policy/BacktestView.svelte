<!-- What would have gone differently in the history: a verdict, then the most alarming first. -->
<script lang="ts">
  import ChevronRight from "icons/chevron-right";
  import CircleCheck from "icons/circle-check";
  import Info from "icons/info";
  import TriangleAlert from "icons/triangle-alert";
  import type { Backtest } from "../bindings/Backtest";
  import type { Shift } from "../bindings/Shift";
  import { t } from "../lib/i18n";
  import type { Tone } from "../lib/looks";
  import { age, moment } from "../lib/time";
  import Callout from "../widgets/Callout.svelte";

  const TONES: Record<Shift, Tone> = {
    allows_discarded: "danger",
    allows_refused: "warning",
    allows_undecided: "neutral",
    spares_approval: "good",
    now_asks: "neutral",
    now_refuses: "warning",
    asks_refused: "neutral",
  };

  let { backtest }: { backtest: Backtest } = $props();

  const { replayed, purged, groups } = $derived(backtest);
  const alarm = $derived(groups.find(({ shift }) => shift === "allows_discarded"));
  const verdict = $derived.by(() => {
    if (alarm) return t("backtest-alarm", { count: alarm.count });
    if (!replayed) return t("backtest-empty");
    const count = groups.reduce((sum, group) => sum + group.count, 0);
    return t(count ? "backtest-differs" : "backtest-same", { count, replayed });
  });
  const look = $derived.by(() => {
    if (alarm) return { tone: "danger", icon: TriangleAlert } as const;
    const calm = replayed && groups.every(({ shift }) => TONES[shift] !== "warning");
    return { tone: calm ? "good" : "neutral", icon: calm ? CircleCheck : Info } as const;
  });
</script>

<div class="backtest" data-testid="backtest">
  <Callout {...look} role="status" data-testid="backtest-verdict">
    {#if alarm}<strong>{verdict}</strong>{:else}{verdict}{/if}
    {#if purged}<p>{t("backtest-purged", { count: purged })}</p>{/if}
  </Callout>
  {#each groups as { shift, count, examples }, index (shift)}
    <details class="tone-{TONES[shift]}" open={index === 0} data-testid="shift-{shift}">
      <summary class="line">
        <ChevronRight size={14} />
        <span class="grow">{t(`shift-${shift}`)}</span>
        <b>{t("count", { count })}</b>
      </summary>
      <ul>
        {#each examples as { id, agent, headline, at, state, rule } (id)}
          <li data-testid="example" data-id={id}>
            <span class="what grow selectable">
              {t(`verb-${headline.verb}`)}
              <bdi class="mono" title={headline.subject}>{headline.subject}</bdi>
            </span>
            <span class="about muted" title={rule && t("backtest-by", { rule })}>
              {agent} · {state === "staged" ? t("tab-waiting") : t(`state-${state}`)} ·
              <time datetime={at} title={moment(at)}>{age(at)}</time>
            </span>
          </li>
        {/each}
        {#if count > examples.length}
          <li class="muted">{t("backtest-more", { shown: examples.length, count })}</li>
        {/if}
      </ul>
    </details>
  {/each}
</div>

<style>
  .backtest {
    display: flex;
    flex-direction: column;
    gap: 6px;
  }

  details {
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  details.tone-danger {
    border-color: var(--tone);
  }

  summary {
    gap: 9px;
    padding: 6px 12px;
    border-radius: var(--radius);
    font-weight: 500;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  [open] > summary :global(svg) {
    rotate: 90deg;
  }

  b {
    padding: 0 7px;
    border-radius: 9px;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--text-sm);
    font-weight: 600;
  }

  ul {
    padding: 0 12px 0 35px;
    font-size: var(--text-sm);
  }

  li {
    display: flex;
    align-items: baseline;
    gap: 12px;
    padding: 5px 0;
    border-top: 1px solid var(--border);
  }

  .what {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    overflow: hidden;
    overflow-wrap: anywhere;
  }

  .about {
    max-width: 50%;
    text-align: right;
  }
</style>
