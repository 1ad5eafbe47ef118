<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  interface Props extends HTMLInputAttributes {
    label: string;
    value: string;
    /** In pixels. Otherwise it takes the room that is left. */
    width?: number;
  }

  let { label, value = $bindable(), width, ...rest }: Props = $props();
</script>

<label class={{ grow: !width }} style:width={width && `${width}px`}>
  {label}
  <input class="field" spellcheck="false" autocomplete="off" bind:value {...rest} />
</label>

<style>
  label {
    display: grid;
    gap: 4px;
    font-weight: 500;
  }

  input {
    font-weight: 400;
  }
</style>
