<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import type { Problem } from "../bindings/Problem";
  import Callout from "./Callout.svelte";

  let { problem, testid = "error" }: { problem: Problem | null; testid?: string } = $props();
</script>

{#if problem}
  <Callout tone="danger" icon={CircleAlert} role="alert" data-testid={testid}>
    <p class="selectable">{problem.message}</p>
  </Callout>
{/if}

<style>
  p::first-letter {
    text-transform: uppercase;
  }
</style>
