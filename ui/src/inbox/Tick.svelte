<!-- Only drawn: the row that it is in says whether it is ticked. -->
<script lang="ts">
  import Check from "icons/check";
  import Minus from "icons/minus";

  /** From 0 for none to 1 for all. */
  let { share }: { share: number } = $props();

  const Icon = $derived(share === 1 ? Check : Minus);
</script>

<span class={["tick", { on: share > 0 }]}>
  {#if share > 0}<Icon size={12} strokeWidth={3.2} />{/if}
</span>

<style>
  .tick {
    display: grid;
    flex: none;
    place-items: center;
    width: 16px;
    height: 16px;
    border-radius: var(--radius-sm);
    background: var(--surface);
    box-shadow: inset 0 0 0 1px var(--text-muted);
  }

  .on {
    background: var(--accent);
    box-shadow: none;
    color: var(--on-accent);
  }
</style>
