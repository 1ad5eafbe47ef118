<!-- A column for each day, with its series stacked. -->
<script lang="ts">
  import { scaleLinear } from "d3-scale";
  import { t } from "../../lib/i18n";
  import { dayName } from "./series";

  const PIXELS_PER_TICK = 40;
  const MOST_DATES = 7;

  interface Props {
    /** What it shows, for those who cannot see it. */
    label: string;
    dates: string[];
    series: { name: string; values: number[] }[];
    height: number;
    format: (value: number) => string;
  }

  let { label, dates, series, height, format }: Props = $props();

  const columns = $derived(
    dates.map((date, day) => {
      const parts = series.map(({ name, values }) => ({ name, value: values[day] ?? 0 }));
      const total = parts.reduce((sum, { value }) => sum + value, 0);
      return { date, total, parts: parts.filter(({ value }) => value > 0) };
    }),
  );
  const highest = $derived(Math.max(1, ...columns.map(({ total }) => total)));
  const wanted = $derived(Math.round(height / PIXELS_PER_TICK));
  const y = $derived(scaleLinear([0, highest], [0, height]).nice(wanted));
  const ticks = $derived(y.ticks(wanted).filter(Number.isInteger));
  /** Counted back from today, which is always named. */
  const isNamed = (day: number) =>
    (dates.length - 1 - day) % Math.ceil(dates.length / MOST_DATES) === 0;

  function describe({ date, parts }: (typeof columns)[number]): string {
    const figures = parts.map(({ name, value }) =>
      t("rules-figure", { name: t(`rules-${name}`), value: format(value) }),
    );
    return [dayName(date), ...figures].join("\n");
  }
</script>

<div class="chart" role="img" aria-label={label} style:height="{height}px">
  {#each ticks as tick (tick)}
    <div class="tick" style:bottom="{y(tick)}px"><span>{format(tick)}</span></div>
  {/each}
  {#each columns as column, day (column.date)}
    <div class="day" title={describe(column)}>
      {#each column.parts as { name, value } (name)}
        <div class="part series-{name}" style:height="{y(value)}px"></div>
      {/each}
      {#if isNamed(day)}<span>{dayName(column.date)}</span>{/if}
    </div>
  {/each}
</div>

<style>
  .chart {
    position: relative;
    display: flex;
    margin: 16px 0 22px 46px;
    color: var(--text-muted);
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  .tick {
    position: absolute;
    right: 0;
    left: 0;
    border-top: 1px solid var(--border);
  }

  .tick span {
    position: absolute;
    top: -8px;
    right: calc(100% + 8px);
  }

  .day {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column-reverse;
    align-items: center;
    min-width: 0;
  }

  .day:hover {
    background: rgb(128 140 135 / 0.12);
  }

  .day span {
    position: absolute;
    top: calc(100% + 4px);
  }

  .part {
    flex: none;
    width: min(72%, 44px);
    /* One among thousands still shows. */
    min-height: 2px;
  }
</style>
