<script lang="ts">
  import SettingsIcon from "@lucide/svelte/icons/settings";
  import X from "@lucide/svelte/icons/x";
  import { Dialog } from "bits-ui";
  import type { NewAgent } from "../bindings/NewAgent";
  import type { Setup } from "../bindings/Setup";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import AddAgent from "./AddAgent.svelte";
  import AddWorkspace from "./AddWorkspace.svelte";
  import AgentCommand from "./AgentCommand.svelte";
  import Granted from "./Granted.svelte";

  let { setup = $bindable(), open = $bindable() }: { setup: Setup; open: boolean } = $props();

  let command = $state<string>();

  const onsetup = (next: Setup) => (setup = next);

  function onagent(agent: NewAgent) {
    ({ setup, command } = agent);
  }
</script>

<Dialog.Root bind:open onOpenChange={() => (command = undefined)}>
  <Dialog.Trigger
    class="button quiet"
    aria-label={t("settings")}
    title={t("settings")}
    data-testid="settings"
  >
    <SettingsIcon size={16} />
  </Dialog.Trigger>
  <Dialog.Portal>
    <Dialog.Overlay class="settings-scrim" />
    <!-- A stray click must not take away a token that is shown only once. -->
    <Dialog.Content
      class="settings stack"
      preventScroll={false}
      interactOutsideBehavior={command ? "ignore" : "close"}
    >
      <header class="line">
        <Dialog.Title class="grow" level={1}>{t("settings")}</Dialog.Title>
        <Dialog.Close class="button quiet" aria-label={t("close")}><X size={16} /></Dialog.Close>
      </header>

      <h2>{t("settings-workspaces")}</h2>
      <p class="muted">{t("workspace-lead")}</p>
      <Granted
        names={setup.workspaces}
        remove={(path) => ipc.removeWorkspace(path).then(onsetup)}
      />
      <AddWorkspace onadded={onsetup} />

      <h2>{t("settings-agents")}</h2>
      <p class="muted">{t("agent-lead")}</p>
      <Granted names={setup.agents} remove={(name) => ipc.removeAgent(name).then(onsetup)} />
      <AddAgent onadded={onagent} />
      {#if command}
        <p>{t("command-lead")}</p>
        <AgentCommand {command} />
      {/if}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global(.settings-scrim) {
    position: fixed;
    inset: 0;
    z-index: 10;
    background: var(--scrim);
  }

  :global(.settings) {
    position: fixed;
    top: 7vh;
    left: calc(50% - 340px);
    z-index: 10;
    width: 680px;
    max-height: 86vh;
    padding: 20px 24px 26px;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    outline: none;
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  header {
    font-size: var(--text-lg);
    font-weight: 600;
  }

  h2 {
    margin: 12px 0 -10px;
    font-size: var(--text-md);
    font-weight: 600;
  }
</style>
