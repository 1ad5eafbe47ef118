<!-- What the draft would say to a shell command. Nothing is run or stored. -->
<script lang="ts">
  import type { Ruling } from "../../bindings/Ruling";
  import { Reload } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { explainInLine, retell } from "../../lib/said";
  import EffectTag from "../EffectTag.svelte";

  /** There is no `text` while the draft has mistakes. */
  let { text, agents }: { text: string | undefined; agents: string[] } = $props();

  let script = $state("");
  let chosen = $state("");
  let ruling = $state.raw<Ruling>();
  const agent = $derived(agents.includes(chosen) ? chosen : agents[0]);
  const trying = new Reload(async () => {
    const asked = text !== undefined && agent && script.trim();
    ruling = asked ? await ipc.tryCommand(text, agent, script) : undefined;
  });

  $effect(() => {
    void [text, agent, script];
    void trying.request();
  });
</script>

<div class="try stack">
  <div class="line">
    <label class="line grow">
      <span class="label">{t("rules-try")}</span>
      <input
        class="field mono"
        placeholder={t("rules-try-example")}
        spellcheck="false"
        data-testid="try-command"
        bind:value={script}
      />
    </label>
    {#if agents.length > 1}
      <select
        class="field"
        aria-label={t("rules-try-agent")}
        bind:value={() => agent, (name) => (chosen = name ?? "")}
      >
        {#each agents as name (name)}<option>{name}</option>{/each}
      </select>
    {/if}
  </div>
  <p class="result line" role="status" data-testid="try-result">
    {#if trying.problem}
      <span class="rules-small">{explainInLine(trying.problem)}</span>
    {:else if ruling}
      <EffectTag effect={ruling.effect} />
      <span class="grow selectable">
        {retell(ruling.reason)}
        {#if ruling.rule}<span class="rules-small">{ruling.rule}</span>{/if}
      </span>
    {:else}
      <span class="rules-small">
        {t(
          !agent
            ? "rules-try-no-agent"
            : text === undefined
              ? "rules-try-mistakes"
              : "rules-try-about",
        )}
      </span>
    {/if}
  </p>
</div>

<style>
  .try {
    gap: 6px;
    padding: 8px 10px;
    border-radius: var(--radius);
    background: var(--surface-sunken);
  }

  .label {
    flex: none;
    font-weight: 500;
  }

  input {
    font-size: var(--text-sm);
  }

  select {
    width: 120px;
    color: inherit;
    font: inherit;
  }

  .result {
    min-height: 20px;
    overflow-wrap: anywhere;
  }
</style>
