<!-- How much attention the rules cost, and who asks for it. -->
<script lang="ts">
  import ChartColumn from "icons/chart-column";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { took } from "../../lib/time";
  import Choice from "../../setup/settings/Choice.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import { useLive } from "../live.svelte";
  import Columns from "./Columns.svelte";
  import DayTable from "./DayTable.svelte";
  import Ranking from "./Ranking.svelte";
  import { OUTCOMES } from "./series";
  import "./series.css";

  const PERIODS = ["7", "30", "90"];

  let period = $state("7");
  const live = useLive(() => ipc.overview(Number(period)));
  const overview = $derived(live.value);
  const days = $derived(overview?.days ?? []);
  const dates = $derived(days.map(({ date }) => date));
  const outcomes = $derived(
    OUTCOMES.map((name) => {
      const values = days.map((day) => day[name]);
      return { name, values, total: values.reduce((sum, value) => sum + value, 0) };
    }),
  );
  const waits = $derived(days.map((day) => day.median_seconds ?? 0));
  /** In seconds: the axis counts in the largest unit that the longest wait fills twice. */
  const unit = $derived([3600, 60].find((size) => Math.max(...waits) >= 2 * size) ?? 1);
  const count = (count: number) => t("count", { count });

  function choose(next: string) {
    period = next;
    void live.reload();
  }
</script>

<Choice
  label={t("rules-period")}
  options={PERIODS}
  describe={(days) => t("rules-period-days", { count: Number(days) })}
  testid="period"
  bind:value={() => period, choose}
/>
<ErrorNote problem={live.problem} />
<div
  class="overview stack"
  aria-busy={!overview && !live.problem}
  data-testid="overview"
  data-days={days.length}
>
  {#if overview && outcomes.some(({ total }) => total > 0)}
    <dl class="totals">
      {#each outcomes as { name, total } (name)}
        <div class="rules-box">
          <dt class="line rules-small">
            <span class="swatch series-{name}"></span>{t(`rules-${name}`)}
          </dt>
          <dd data-testid="total-{name}">{count(total)}</dd>
        </div>
      {/each}
      <div class="rules-box">
        <dt class="rules-small">{t("rules-median")}</dt>
        <dd data-testid="median">
          {overview.median_seconds === null ? t("rules-no-figure") : took(overview.median_seconds)}
        </dd>
      </div>
    </dl>
    <section>
      <h3 class="rules-heading">{t("rules-by-day")}</h3>
      <Columns
        label={t(
          "rules-by-day-about",
          Object.fromEntries(outcomes.map((it) => [it.name, it.total])),
        )}
        {dates}
        series={outcomes}
        height={150}
        format={count}
      />
    </section>
    <section>
      <div class="line">
        <h3 class="rules-heading grow">{t("rules-waits")}</h3>
        {#if overview.p90_seconds !== null}
          <p class="rules-small">{t("rules-p90", { span: took(overview.p90_seconds) })}</p>
        {/if}
      </div>
      {#if overview.median_seconds === null}
        <p class="rules-small">{t("rules-waits-none")}</p>
      {:else}
        <Columns
          label={t("rules-waits-about", { span: took(overview.median_seconds) })}
          {dates}
          series={[{ name: "median", values: waits.map((wait) => wait / unit) }]}
          height={76}
          format={(value) => took(value * unit)}
        />
      {/if}
    </section>
    <div class="rankings">
      <Ranking id="agents" tallies={overview.agents} />
      <Ranking id="rules" tallies={overview.rules} />
    </div>
    <DayTable {days} />
  {:else if overview}
    <div class="empty stack" data-testid="overview-empty">
      <span><ChartColumn size={26} strokeWidth={1.6} /></span>
      <h3 class="rules-heading">{t("rules-overview-none", { count: Number(period) })}</h3>
      <p class="muted">{t("rules-overview-none-lead")}</p>
    </div>
  {/if}
</div>

<style>
  .overview {
    flex: 1;
    gap: 18px;
  }

  .totals {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 10px;
  }

  .totals div {
    padding: 9px 10px 7px;
  }

  dt {
    gap: 6px;
  }

  dd {
    font-size: var(--text-xl);
    font-weight: 600;
  }

  .swatch {
    flex: none;
    width: 12px;
    height: 12px;
    border-radius: 2px;
  }

  .rankings {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 28px;
  }

  .empty {
    align-items: center;
    gap: 6px;
    max-width: 340px;
    margin: auto;
    text-align: center;
  }

  .empty span {
    display: flex;
    margin-bottom: 6px;
    padding: 15px;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
