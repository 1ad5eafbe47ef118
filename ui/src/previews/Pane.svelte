<!-- A named region that scrolls, which the keyboard must therefore be able to reach. -->
<script lang="ts">
  import type { HTMLAttributes } from "svelte/elements";

  let { label, children, ...rest }: HTMLAttributes<HTMLElement> & { label: string } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section class="pane" aria-label={label} tabindex="0" {...rest}>{@render children?.()}</section>
