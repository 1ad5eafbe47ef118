<!-- An action's preview. It fills the height that it is given. -->
<script lang="ts">
  import type { Preview } from "../bindings/Preview";
  import Viewer from "./Viewer.svelte";

  interface Props {
    actionId: string;
    preview: Preview;
    /** False until every row of a command has been on screen. True for anything else. */
    seen?: boolean;
  }

  let { actionId, preview, seen = $bindable() }: Props = $props();
</script>

<!-- No row, fold or search outlives its action, even for a frame. -->
{#key actionId}
  <Viewer {actionId} {preview} bind:seen />
{/key}
