<!-- The rules that policy weighed for an action, and the values that each of them read. -->
<script lang="ts">
  import { onMount } from "svelte";
  import type { ConsideredRule } from "../bindings/ConsideredRule";
  import { Reload } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import Pane from "../previews/Pane.svelte";
  import Revealed from "../previews/Revealed.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { id }: { id: string } = $props();

  let rules = $state.raw<ConsideredRule[]>();
  const reading = new Reload(async () => {
    rules = await ipc.considered(id);
  });
  onMount(() => void reading.request());

  const counts = (rule: ConsideredRule) => rule.matched || rule.error !== null;
  const others = $derived(rules?.filter((rule) => !counts(rule)) ?? []);
</script>

{#snippet list(some: ConsideredRule[])}
  <ul>
    {#each some as { rule, effect, matched, values, error }, index (index)}
      <li data-testid="considered-rule" data-rule={rule}>
        <b class="mono selectable">{rule}</b>
        <span class="muted">
          {error
            ? t("considered-failed")
            : t(matched ? "considered-met" : "considered-unmet", { effect })}
        </span>
        {#if error}<p class="error selectable"><Revealed pieces={error} /></p>{/if}
        {#if values.length}
          <dl class="mono selectable">
            {#each values as [name, value], index (index)}
              <dt class="muted">{name}</dt>
              <dd><Revealed pieces={value} /></dd>
            {/each}
          </dl>
        {/if}
      </li>
    {/each}
  </ul>
{/snippet}

<ErrorNote problem={reading.problem} />
{#if rules}
  <div class="considered" data-testid="considered">
    <Pane label={t("considered")} style="max-height: 24vh; padding: 2px 12px">
      {#if rules.length > others.length}{@render list(rules.filter(counts))}{/if}
      {#if others.length}
        <details>
          <summary class="muted" data-testid="considered-others">
            {t("considered-others", { count: others.length })}
          </summary>
          {@render list(others)}
        </details>
      {:else if !rules.length}
        <p class="none muted">{t("considered-none")}</p>
      {/if}
    </Pane>
  </div>
{/if}

<style>
  .considered {
    flex: none;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  ul {
    padding: 0;
    list-style: none;
  }

  li,
  summary,
  .none {
    padding: 4px 0;
  }

  b {
    margin-right: 4px;
    font-weight: 600;
  }

  .error {
    color: var(--danger);
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    gap: 1px 12px;
    margin: 2px 0 0 12px;
    font-size: var(--text-xs);
  }
</style>
