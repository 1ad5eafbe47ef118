<!-- What the operator keeps approving, each a step away from a grant. -->
<script lang="ts">
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import AlwaysAllow from "./AlwaysAllow.svelte";
  import { useLive } from "./live.svelte";

  const suggestions = useLive(ipc.suggestions);
  let chosen = $state<string>();
</script>

<section class="stack" aria-busy={!suggestions.value && !suggestions.problem}>
  <h3 class="rules-heading">{t("rules-suggestions")}</h3>
  <ErrorNote problem={suggestions.problem} />
  {#if suggestions.value?.length}
    <ul class="rules-box">
      {#each suggestions.value as { action, agent, headline, approvals } (action)}
        <li class="line" data-testid="suggestion">
          <div class="grow">
            <p>{t(`verb-${headline.verb}`)} <strong>{headline.subject}</strong></p>
            <p class="rules-small">{agent} · {t("rules-approved-times", { count: approvals })}</p>
          </div>
          <button class="button" data-testid="suggestion-allow" onclick={() => (chosen = action)}>
            {t("rules-suggestion-allow")}
          </button>
        </li>
      {/each}
    </ul>
  {:else if suggestions.value}
    <p class="rules-none">{t("rules-suggestions-none")}</p>
  {/if}
</section>

{#if chosen}<AlwaysAllow actionId={chosen} onclose={() => (chosen = undefined)} />{/if}

<style>
  section {
    gap: 8px;
  }

  li {
    padding: 10px 12px 10px 14px;
    overflow-wrap: anywhere;
  }

  strong {
    font-weight: 600;
  }
</style>
