<!-- The sources whose requests cannot arrive, each with its cause. -->
<script lang="ts">
  import ListEnd from "icons/list-end";
  import Unplug from "icons/unplug";
  import type { Outage } from "../bindings/Outage";
  import { t } from "../lib/i18n";
  import { retell } from "../lib/said";
  import { ago, moment } from "../lib/time";
  import Callout from "../widgets/Callout.svelte";

  let { outages }: { outages: Outage[] } = $props();
</script>

{#each outages as { source, problem, since, partial } (source)}
  <Callout
    tone={partial ? "warning" : "danger"}
    icon={partial ? ListEnd : Unplug}
    role="alert"
    data-testid="outage"
  >
    <p>
      <strong>{t(partial ? "outage-partial" : "outage", { source })}</strong>
      <!-- Or a screen reader would say it anew each minute. -->
      <span aria-live="off">{t("outage-since", { moment: moment(since), ago: ago(since) })}</span>
    </p>
    <p class="cause selectable">{retell(problem)}</p>
  </Callout>
{/each}

<style>
  .cause {
    font-size: var(--text-sm);
  }
</style>
