<!-- A rule in plain words, which opens to its condition. -->
<script lang="ts">
  import ChevronRight from "icons/chevron-right";
  import type { Fired } from "../bindings/Fired";
  import type { RuleInfo } from "../bindings/RuleInfo";
  import { t } from "../lib/i18n";
  import { retell } from "../lib/said";
  import EffectTag from "./EffectTag.svelte";
  import Uses from "./Uses.svelte";

  interface Props {
    rule: RuleInfo;
    fired: Fired | null;
    onedit: (line: number) => void;
  }

  let { rule, fired, onedit }: Props = $props();

  /** Words, and between them the name of each value that a ruling fills in. */
  const reason = $derived(retell(rule.reason ?? "").split(/\{\{\s*(.*?)\s*\}\}/s));
  const everyKind = $derived(rule.actions.includes("*"));
  const kinds = $derived(everyKind ? t("rules-every-kind") : rule.actions.join(", "));
</script>

<li data-testid="rule" data-id={rule.id}>
  <details>
    <summary class="line">
      <EffectTag effect={rule.effect} />
      <span class="words grow">
        <span><strong>{rule.id}</strong> <span class="rules-small">{kinds}</span></span>
        <span>
          {#each reason as piece, index (index)}
            {#if index % 2}<var>{piece}</var>{:else}{piece}{/if}
          {/each}
        </span>
      </span>
      <Uses {fired} counted={rule.effect !== "pass"} />
      <span class="chevron muted"><ChevronRight size={14} /></span>
    </summary>
    <div class="more stack">
      {#if rule.when}
        <pre class="rules-code selectable" data-testid="rule-when">{rule.when.trim()}</pre>
      {/if}
      <p class="rules-small">
        {#if !rule.when}{t("rules-unconditional")}{/if}
        {t(`rules-effect-${rule.effect}-about`)}
        {t("rules-priority", { priority: rule.priority })}
        {#if rule.inherited}
          {t("rules-override", { id: rule.id })}
        {:else}
          <button class="link" data-testid="rule-edit" onclick={() => onedit(rule.line)}>
            {t("rules-edit-line", { line: rule.line })}
          </button>
        {/if}
      </p>
    </div>
  </details>
</li>

<style>
  summary {
    gap: 12px;
    padding: 9px 10px 9px 12px;
    outline-offset: -2px;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  summary:hover {
    background: var(--surface-sunken);
  }

  .words {
    display: flex;
    flex-direction: column;
    overflow-wrap: anywhere;
  }

  strong {
    margin-right: 4px;
    font-weight: 600;
  }

  var {
    padding: 0 4px;
    border-radius: var(--radius-sm);
    background: var(--surface-hover);
    font: var(--text-sm) var(--font-mono);
  }

  .chevron {
    display: flex;
  }

  [open] .chevron {
    rotate: 90deg;
  }

  .more {
    gap: 6px;
    padding: 2px 36px 12px 102px;
  }
</style>
