<!-- A small button that is only an icon. -->
<script lang="ts">
  import type { Component } from "svelte";

  interface Props {
    icon: Component<{ size: number }>;
    label: string;
    pressed?: boolean;
    onclick: () => void;
  }

  let { icon: Icon, label, pressed, onclick }: Props = $props();
</script>

<button title={label} aria-label={label} aria-pressed={pressed} {onclick}>
  <Icon size={15} />
</button>

<style>
  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 26px;
    height: 26px;
    padding: 0;
    border: 0;
    border-radius: var(--radius-sm);
    background: none;
    color: var(--text-muted);
  }

  button:hover {
    background: var(--surface-hover);
    color: var(--text);
  }

  button[aria-pressed="true"] {
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
