<script lang="ts">
  import CircleAlert from "icons/circle-alert";
  import type { Problem } from "../bindings/Problem";
  import { explain } from "../lib/said";
  import Callout from "./Callout.svelte";

  let { problem, testid = "error" }: { problem: Problem | null; testid?: string } = $props();
</script>

{#if problem}
  {const explained = $derived(explain(problem))}
  <Callout tone="danger" icon={CircleAlert} role="alert" data-testid={testid}>
    <!-- A path keeps its spelling. -->
    <p class={["selectable", { sentence: /^\p{L}/u.test(explained.sentence) }]}>
      {explained.sentence}
    </p>
    {#if explained.detail}<p class="muted selectable" lang="en">{explained.detail}</p>{/if}
  </Callout>
{/if}

<style>
  .sentence::first-letter {
    text-transform: uppercase;
  }
</style>
