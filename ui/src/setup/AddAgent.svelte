<script lang="ts">
  import type { NewAgent } from "../bindings/NewAgent";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { submits } from "../lib/submits";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { onadded, leading = false }: { onadded: (agent: NewAgent) => void; leading?: boolean } =
    $props();

  let name = $state("");
  const call = new Call();

  function add() {
    void call.run(async () => {
      const agent = await ipc.addAgent(name);
      name = "";
      onadded(agent);
    });
  }
</script>

<div class="line" {@attach submits(add)}>
  <input
    class="field"
    spellcheck="false"
    aria-label={t("agent-name")}
    placeholder={t("agent-example")}
    data-testid="agent-name"
    bind:value={name}
    {@attach (field) => void (leading && field.focus())}
  />
  <button
    class={["button", { primary: leading }]}
    disabled={call.busy || !name.trim()}
    data-testid="agent-add"
  >
    {t("agent-add")}
  </button>
</div>
<ErrorNote problem={call.problem} />
