<!-- Offers the agent's project as a workspace, on a file card that the gate could not check. -->
<script lang="ts">
  import FolderPlus from "icons/folder-plus";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import Callout from "../widgets/Callout.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { offer }: { offer: string | null } = $props();

  let added = $state<string>();
  const call = new Call();
  const folder = $derived(added ?? offer);

  const add = (path: string) =>
    call.run(async () => {
      await ipc.addWorkspace(path);
      added = path;
    });
</script>

{#if folder}
  <Callout tone="neutral" icon={FolderPlus} data-testid="workspace-offer">
    <div class="line">
      <p class="grow" role="status">
        {t(added ? "workspace-offer-added" : "workspace-offer")}
        <bdi class="mono selectable">{folder}</bdi>
      </p>
      {#if !added}
        <button
          class="button"
          disabled={call.busy}
          data-testid="workspace-offer-add"
          onclick={() => add(folder)}
        >
          {t("workspace-offer-add")}
        </button>
      {/if}
    </div>
  </Callout>
  <ErrorNote problem={call.problem} />
{/if}
