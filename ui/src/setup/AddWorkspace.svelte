<script lang="ts">
  import FolderOpen from "icons/folder-open";
  import type { Setup } from "../bindings/Setup";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { submits } from "../lib/submits";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { onadded, leading = false }: { onadded: (setup: Setup) => void; leading?: boolean } =
    $props();

  let path = $state("");
  const call = new Call();

  const browse = () => call.run(async () => (path = (await ipc.pickFolder()) ?? path));

  function add() {
    void call.run(async () => {
      const setup = await ipc.addWorkspace(path);
      path = "";
      onadded(setup);
    });
  }
</script>

<div class="line adding" {@attach submits(add)}>
  <input
    class="field"
    spellcheck="false"
    aria-label={t("workspace-path")}
    placeholder={t("workspace-example")}
    data-testid="workspace-path"
    bind:value={path}
    {@attach (field) => void (leading && field.focus())}
  />
  <button class="button" type="button" disabled={call.busy} onclick={browse}>
    <FolderOpen size={15} />{t("workspace-browse")}
  </button>
  <button
    class={["button", { primary: leading }]}
    disabled={call.busy || !path.trim()}
    data-testid="workspace-add"
  >
    {t("workspace-add")}
  </button>
</div>
<ErrorNote problem={call.problem} />

<style>
  .adding {
    flex-wrap: wrap;
  }

  input {
    flex: 1 1 14em;
  }
</style>
