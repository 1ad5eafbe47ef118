<!-- The headers of an HTTP request or answer. -->
<script lang="ts">
  import type { HttpHeader } from "../bindings/HttpHeader";
  import Revealed from "./Revealed.svelte";

  let { headers }: { headers: HttpHeader[] } = $props();
</script>

{#if headers.length > 0}
  <dl class="facts mono selectable">
    {#each headers as { name, value }, index (index)}
      <dt><Revealed pieces={name} /></dt>
      <dd><Revealed pieces={value} /></dd>
    {/each}
  </dl>
{/if}

<style>
  dl {
    font-size: var(--text-sm);
  }
</style>
