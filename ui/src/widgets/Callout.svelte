<script lang="ts">
  import type { Component, Snippet } from "svelte";
  import type { HTMLAttributes } from "svelte/elements";
  import type { Tone } from "../lib/looks";

  interface Props extends HTMLAttributes<HTMLDivElement> {
    tone: Tone;
    icon: Component<{ size: number }>;
    children: Snippet;
  }

  let { tone, icon: Icon, children, ...rest }: Props = $props();
</script>

<div class="callout tone-{tone}" {...rest}>
  <span class="icon"><Icon size={15} /></span>
  <div class="grow">{@render children()}</div>
</div>

<style>
  .callout {
    display: flex;
    flex: none;
    gap: 9px;
    padding: 8px 12px;
    border-radius: var(--radius);
    background: var(--tone-soft);
    overflow-wrap: anywhere;
  }

  .icon {
    display: flex;
    padding-top: 2px;
    color: var(--tone);
  }

  .callout :global(strong) {
    font-weight: 600;
  }
</style>
