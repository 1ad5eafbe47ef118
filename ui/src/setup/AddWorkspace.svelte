<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import type { Setup } from "../bindings/Setup";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { onadded, leading = false }: { onadded: (setup: Setup) => void; leading?: boolean } =
    $props();

  let path = $state("");
  const call = new Call();

  const browse = () => call.run(async () => (path = (await ipc.pickFolder()) ?? path));

  function add(event: SubmitEvent) {
    event.preventDefault();
    void call.run(async () => {
      const setup = await ipc.addWorkspace(path);
      path = "";
      onadded(setup);
    });
  }
</script>

<form class="line" onsubmit={add}>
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
</form>
<ErrorNote problem={call.problem} />

<style>
  form {
    flex-wrap: wrap;
  }

  input {
    flex: 1 1 14em;
  }
</style>
