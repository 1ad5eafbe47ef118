<!-- The settings screen, and the button that opens it. -->
<script lang="ts">
  import Archive from "icons/archive";
  import Bell from "icons/bell";
  import Bot from "icons/bot";
  import Folder from "icons/folder";
  import Globe from "icons/globe";
  import MailIcon from "icons/mail";
  import Cable from "icons/cable";
  import Network from "icons/network";
  import Power from "icons/power";
  import Server from "icons/server";
  import SettingsIcon from "icons/settings";
  import Store from "icons/store";
  import Workflow from "icons/workflow";
  import type { SettingsView } from "../bindings/SettingsView";
  import type { Setup } from "../bindings/Setup";
  import { Reload } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Screen from "../widgets/Screen.svelte";
  import Agents from "./settings/Agents.svelte";
  import Backends from "./settings/Backends.svelte";
  import Connections from "./settings/Connections.svelte";
  import Connectors from "./settings/Connectors.svelte";
  import Endpoints from "./settings/Endpoints.svelte";
  import Gates from "./settings/Gates.svelte";
  import General from "./settings/General.svelte";
  import Mail from "./settings/Mail.svelte";
  import McpServers from "./settings/McpServers.svelte";
  import Notifications from "./settings/Notifications.svelte";
  import Retention from "./settings/Retention.svelte";
  import Workspaces from "./settings/Workspaces.svelte";

  const SECTIONS = [
    { name: "connections", icon: Cable, view: Connections },
    { name: "agents", icon: Bot, view: Agents },
    { name: "workspaces", icon: Folder, view: Workspaces },
    { name: "gates", icon: Network, view: Gates },
    { name: "mcp", icon: Server, view: McpServers },
    { name: "mail", icon: MailIcon, view: Mail },
    { name: "endpoints", icon: Globe, view: Endpoints },
    { name: "backends", icon: Store, view: Backends },
    { name: "connectors", icon: Workflow, view: Connectors },
    { name: "notifications", icon: Bell, view: Notifications },
    { name: "retention", icon: Archive, view: Retention },
    { name: "general", icon: Power, view: General },
  ];

  /** An agent's calls change when it was last seen, and nothing tells of them. */
  const REREAD_MS = 5000;

  interface Props {
    setup: Setup;
    open: boolean;
    section: string;
  }

  let { setup = $bindable(), open = $bindable(), section = $bindable() }: Props = $props();

  let view = $state.raw<SettingsView>();
  const reading = new Reload(async () => void (view = await ipc.settings()));
  const reload = () => reading.request();

  $effect(() => {
    if (!open) return;
    void reload();
    const timer = setInterval(reload, REREAD_MS);
    const stopHearing = ipc.onEvent(({ type }) => void (type === "settings_changed" && reload()));
    return () => {
      clearInterval(timer);
      stopHearing();
      section = "connections";
    };
  });

  useShortcuts(() => [
    {
      id: "settings",
      label: t("settings"),
      group: "app",
      keys: [",", "Ctrl+,"],
      run: () => (open = true),
    },
  ]);
</script>

<button
  class="button quiet"
  aria-label={t("settings")}
  aria-haspopup="dialog"
  title={t("settings")}
  data-testid="settings"
  onclick={() => (open = true)}
>
  <SettingsIcon size={16} />
</button>

<Screen id="settings" sections={SECTIONS} width={920} height={660} bind:open bind:section>
  {#snippet children({ view: Section })}
    <ErrorNote problem={reading.problem} />
    {#if view}<Section {view} {setup} {reload} />{/if}
  {/snippet}
</Screen>
