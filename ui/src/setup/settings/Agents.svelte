<script lang="ts">
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { moment } from "../../lib/time";
  import AddAgent from "../AddAgent.svelte";
  import AgentCommand from "../AgentCommand.svelte";
  import Entries from "./Entries.svelte";
  import type { SectionProps } from "./section";
  import Switch from "./Switch.svelte";

  let { view, reload }: SectionProps = $props();

  let added = $state.raw<{ name: string; command: string }>();

  async function revoke(name: string) {
    await ipc.removeAgent(name);
    if (added?.name === name) added = undefined;
    await reload();
  }
</script>

<Entries kind="agent" entries={view.agents} remove={revoke}>
  {#snippet detail({ last_seen })}
    {last_seen ? t("agent-seen", { when: moment(last_seen) }) : t("agent-unseen")}
  {/snippet}
  {#snippet below({ name, commands })}
    <Switch
      label={t("agent-commands", { name })}
      about={t(commands ? "agent-commands-on" : "agent-commands-off")}
      on={commands}
      change={(allowed) => ipc.allowCommands(name, allowed).then(reload)}
      testid="agent-commands"
    />
  {/snippet}
</Entries>
<AddAgent onadded={(agent) => (added = agent)} />
{#if added}
  <p>{t("command-lead")}</p>
  {#key added}<AgentCommand command={added.command} />{/key}
{/if}
