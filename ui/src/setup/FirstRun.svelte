<script lang="ts">
  import BellRing from "icons/bell-ring";
  import { onMount } from "svelte";
  import type { NewAgent } from "../bindings/NewAgent";
  import type { Setup } from "../bindings/Setup";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import Callout from "../widgets/Callout.svelte";
  import AddAgent from "./AddAgent.svelte";
  import AddWorkspace from "./AddWorkspace.svelte";
  import AgentCommand from "./AgentCommand.svelte";
  import ClientList from "./connect/ClientList.svelte";
  import { Statuses } from "./connect/statuses.svelte";
  import Page from "./Page.svelte";

  interface Props {
    setup: Setup;
    ondone: () => void;
    onpair: () => void;
  }

  let { setup = $bindable(), ondone, onpair }: Props = $props();

  let command = $state<string>();
  let arrived = $state(false);
  const statuses = new Statuses();
  const found = $derived(statuses.all?.filter((status) => status.is_installed) ?? []);
  const waiting = $derived(found.filter(({ progress }) => progress.type === "unapproved"));

  function onagent(agent: NewAgent) {
    ({ setup, command } = agent);
  }

  onMount(() =>
    ipc.onEvent((event) => {
      arrived ||= event.type === "changed" && event.ids.length > 0;
    }),
  );
</script>

{#if setup.workspaces.length === 0}
  <Page step="workspace" title={t("workspace-title")} lead={t("workspace-lead")}>
    <AddWorkspace leading onadded={(next) => (setup = next)} />
    {#if waiting.length > 0}
      <Callout tone="warning" icon={BellRing} role="status">
        {t("connect-waiting", { names: waiting.map(({ title }) => title).join(", ") })}
        <button class="link" data-testid="setup-review" onclick={ondone}>
          {t("connect-waiting-open")}
        </button>
      </Callout>
    {/if}
    <div>
      <button class="button quiet" data-testid="setup-pair" onclick={onpair}>
        {t("gate-first-run")}
      </button>
    </div>
  </Page>
{:else if !command}
  <Page
    step="agent"
    title={t(found.length > 0 ? "connect-title" : "agent-title")}
    lead={t("agent-lead")}
  >
    {#if found.length > 0}
      <ClientList clients={found} reload={() => statuses.reading.request()} />
      <p class="muted">{t("connect-own")}</p>
    {/if}
    <AddAgent leading={found.length === 0} onadded={onagent} />
    <div>
      {#if setup.agents.length > 0}
        <button class="button primary" data-testid="setup-done" onclick={ondone}>
          {t("setup-done")}
        </button>
      {:else}
        <button class="button quiet" onclick={ondone}>{t("setup-skip")}</button>
      {/if}
    </div>
  </Page>
{:else}
  <Page step="try" title={t("command-title")} lead={t("command-lead")}>
    <AgentCommand {command} />
    {#if arrived}
      <Callout tone="good" icon={BellRing} role="status">{t("command-arrived")}</Callout>
    {/if}
    <div>
      <button class="button primary" data-testid="setup-done" onclick={ondone}>
        {t("setup-done")}
      </button>
    </div>
  </Page>
{/if}
