<!-- The agents or the rules behind the most questions. -->
<script lang="ts">
  import type { Tally } from "../../bindings/Tally";
  import { t } from "../../lib/i18n";

  const SHOWN = 5;

  let { id, tallies }: { id: "agents" | "rules"; tallies: Tally[] } = $props();

  const most = $derived(Math.max(...tallies.map(({ count }) => count)));
</script>

<section data-testid="noisiest-{id}">
  <h3 class="rules-heading">{t(`rules-noisiest-${id}`)}</h3>
  {#if tallies.length > 0}
    <ol>
      {#each tallies.slice(0, SHOWN) as { name, count } (name)}
        <li>
          <p class="line">
            <span class="grow clipped" title={name}>{name}</span>
            <span class="rules-small">{t("rules-questions", { count })}</span>
          </p>
          <div class="bar series-asked" style:width="{(100 * count) / most}%"></div>
        </li>
      {/each}
    </ol>
  {:else}
    <p class="rules-small">{t(`rules-noisiest-${id}-none`)}</p>
  {/if}
</section>

<style>
  ol {
    padding: 0;
    list-style: none;
  }

  li {
    margin-top: 6px;
  }

  .bar {
    min-width: 4px;
    height: 4px;
    margin-top: 2px;
    border-radius: 2px;
  }
</style>
