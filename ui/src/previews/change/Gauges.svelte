<!-- How near the change comes to each guardrail. -->
<script lang="ts">
  import type { ChangeGauge } from "../../bindings/ChangeGauge";
  import { t } from "../../lib/i18n";
  import Revealed from "../Revealed.svelte";
  import Meter from "./Meter.svelte";

  let { gauges }: { gauges: ChangeGauge[] } = $props();

  const figure = (name: string, value: string) =>
    name.endsWith("_pct") ? t("change-percent", { value }) : value;
</script>

<div>
  <h2>{t("change-guardrails")}</h2>
  <ul>
    {#each gauges as { name, target, value, limit, percent, nearness } (name)}
      <li data-testid="gauge" data-name={name} data-nearness={nearness}>
        <p class="line">
          <span class="grow">{t("change-gauge", { name })}</span>
          <span class="reading">
            <b>{figure(name, value)}</b>
            <span class="muted">
              {t("change-gauge-limit", { nearness, limit: figure(name, limit) })}
            </span>
          </span>
        </p>
        <Meter {percent} {nearness} />
        {#if target}<p class="aside"><Revealed pieces={target} /></p>{/if}
      </li>
    {/each}
  </ul>
</div>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(230px, 1fr));
    gap: 8px 24px;
    padding: 0;
    font-size: var(--text-sm);
    list-style: none;
  }

  .reading {
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
  }

  b {
    font-weight: 600;
  }

  [data-nearness="near"] b {
    color: var(--warning);
  }

  [data-nearness="over"] b {
    color: var(--danger);
  }
</style>
