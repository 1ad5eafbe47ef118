<!-- How often a rule or a grant decided, and when it last did. -->
<script lang="ts">
  import type { Fired } from "../bindings/Fired";
  import { t } from "../lib/i18n";
  import { ago, moment } from "../lib/time";

  let { fired, counted = true }: { fired: Fired | null; counted?: boolean } = $props();
</script>

<span class="uses" data-testid="uses">
  {#if !counted}
    <span class="rules-small" title={t("rules-uncounted-about")}>{t("rules-uncounted")}</span>
  {:else if fired}
    <strong>{t("rules-times", { count: fired.count })}</strong>
    <span class="rules-small" title={moment(fired.last)}>{ago(fired.last)}</span>
  {:else}
    <span class="rules-small">{t("rules-never")}</span>
  {/if}
</span>

<style>
  .uses {
    display: flex;
    flex: none;
    flex-direction: column;
    min-width: 76px;
    text-align: right;
  }

  strong {
    font-weight: 600;
  }
</style>
