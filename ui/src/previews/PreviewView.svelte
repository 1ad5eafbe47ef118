<!-- An action's preview. It fills the height that it is given. -->
<script lang="ts">
  import type { Preview } from "../bindings/Preview";
  import Viewer from "./Viewer.svelte";

  let { actionId, preview }: { actionId: string; preview: Preview } = $props();
</script>

<!-- No row, fold or search outlives its action, even for a frame. -->
{#key actionId}
  <Viewer {actionId} {preview} />
{/key}
