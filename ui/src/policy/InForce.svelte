<script lang="ts">
  import type { RulesView } from "../bindings/RulesView";
  import { t } from "../lib/i18n";
  import { retell } from "../lib/said";
  import EffectTag from "./EffectTag.svelte";
  import RuleRow from "./RuleRow.svelte";

  let { view, onedit }: { view: RulesView; onedit: (line: number) => void } = $props();

  let search = $state("");
  const words = $derived(search.toLowerCase().split(/\s+/));
  const found = $derived(
    view.rules.filter(({ rule: { id, reason, when, actions, effect } }) => {
      const text = [id, retell(reason ?? ""), when, ...actions, t(`rules-effect-${effect}`)].join(
        " ",
      );
      return words.every((word) => text.toLowerCase().includes(word));
    }),
  );
  const own = $derived(found.filter(({ rule }) => !rule.inherited));
  const inherited = $derived(found.filter(({ rule }) => rule.inherited));
</script>

{#snippet list(heading: string, rules: RulesView["rules"])}
  <section class="stack">
    <h3 class="rules-heading">{heading}</h3>
    {#if rules.length > 0}
      <ul class="rules-box">
        {#each rules as { rule, fired } (rule.id)}<RuleRow {rule} {fired} {onedit} />{/each}
      </ul>
    {:else}
      <p class="rules-none">
        {t("rules-own-none")}
        <button class="link" onclick={() => onedit(Infinity)}>{t("rules-own-write")}</button>
      </p>
    {/if}
  </section>
{/snippet}

<input
  class="field"
  aria-label={t("rules-search")}
  placeholder={t("rules-search")}
  data-testid="rules-search"
  bind:value={search}
/>
{#if own.length > 0 || !search}{@render list(t("rules-own"), own)}{/if}
{#if inherited.length > 0}
  {const preset = $derived(view.preset ? t(`rules-preset-${view.preset}`) : "none")}
  {@render list(t("rules-inherited", { preset }), inherited)}
{/if}
{#if search && found.length === 0}<p class="rules-none" role="status">{t("rules-no-match")}</p>{/if}
<p class="otherwise line rules-box" data-testid="default-effect">
  <EffectTag effect={view.default_effect} />{t("rules-otherwise", { effect: view.default_effect })}
</p>
<p class="rules-small">{t("rules-uncounted-about")}</p>

<style>
  section {
    gap: 8px;
  }

  .otherwise {
    gap: 12px;
    padding: 10px 12px;
  }
</style>
