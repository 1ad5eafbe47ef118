<!-- The charts' figures as text, latest first. -->
<script lang="ts">
  import type { Day } from "../../bindings/Day";
  import { t } from "../../lib/i18n";
  import { took } from "../../lib/time";
  import { dayName, OUTCOMES } from "./series";

  let { days }: { days: Day[] } = $props();
</script>

<details data-testid="day-table">
  <summary class="rules-small">{t("rules-table")}</summary>
  <table class="selectable">
    <thead>
      <tr>
        {#each ["day", ...OUTCOMES, "median"] as name (name)}
          <th scope="col">{t(`rules-${name}`)}</th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each [...days].reverse() as day (day.date)}
        <tr>
          <th scope="row">{dayName(day.date)}</th>
          {#each OUTCOMES as name (name)}<td>{t("count", { count: day[name] })}</td>{/each}
          <td>{day.median_seconds === null ? t("rules-no-figure") : took(day.median_seconds)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</details>

<style>
  summary {
    width: fit-content;
  }

  table {
    width: 100%;
    margin-top: 6px;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 4px 0;
    border-bottom: 1px solid var(--border);
    text-align: right;
  }

  th {
    font-weight: 500;
  }

  th:first-child {
    text-align: left;
  }
</style>
