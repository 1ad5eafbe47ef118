<!-- The settings screen, and the button that opens it. -->
<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import Bell from "@lucide/svelte/icons/bell";
  import Bot from "@lucide/svelte/icons/bot";
  import Folder from "@lucide/svelte/icons/folder";
  import Globe from "@lucide/svelte/icons/globe";
  import MailIcon from "@lucide/svelte/icons/mail";
  import Power from "@lucide/svelte/icons/power";
  import SettingsIcon from "@lucide/svelte/icons/settings";
  import X from "@lucide/svelte/icons/x";
  import { Dialog, Tabs } from "bits-ui";
  import type { SettingsView } from "../bindings/SettingsView";
  import type { Setup } from "../bindings/Setup";
  import { Reload } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Agents from "./settings/Agents.svelte";
  import Endpoints from "./settings/Endpoints.svelte";
  import General from "./settings/General.svelte";
  import Mail from "./settings/Mail.svelte";
  import Notifications from "./settings/Notifications.svelte";
  import Retention from "./settings/Retention.svelte";
  import Workspaces from "./settings/Workspaces.svelte";

  const SECTIONS = [
    ["agents", Bot, Agents],
    ["workspaces", Folder, Workspaces],
    ["mail", MailIcon, Mail],
    ["endpoints", Globe, Endpoints],
    ["notifications", Bell, Notifications],
    ["retention", Archive, Retention],
    ["general", Power, General],
  ] as const;

  /** An agent's calls change when it was last seen, and nothing tells of them. */
  const REREAD_MS = 5000;

  let { setup = $bindable(), open = $bindable() }: { setup: Setup; open: boolean } = $props();

  let section = $state("agents");
  let view = $state.raw<SettingsView>();
  let panel = $state<HTMLElement | null>(null);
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
      section = "agents";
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

  function focusSection(event: Event) {
    event.preventDefault();
    panel?.querySelector<HTMLElement>("[role='tab'][aria-selected='true']")?.focus();
  }
</script>

<Dialog.Root bind:open>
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
    <!-- A stray click must not take away a half-filled form, or a token that is shown once. -->
    <Dialog.Content
      class="settings"
      bind:ref={panel}
      preventScroll={false}
      interactOutsideBehavior="ignore"
      onOpenAutoFocus={focusSection}
      data-testid="settings-screen"
    >
      <Tabs.Root class="sections" orientation="vertical" bind:value={section}>
        <div class="side">
          <Dialog.Title class="settings-title" level={1}>{t("settings")}</Dialog.Title>
          <Tabs.List aria-label={t("settings")}>
            {#each SECTIONS as [name, Icon] (name)}
              <Tabs.Trigger class="line" value={name} data-testid="section-{name}">
                <Icon size={15} />{t(`settings-${name}`)}
              </Tabs.Trigger>
            {/each}
          </Tabs.List>
        </div>
        <!-- All stay mounted, so that looking at another section loses nothing. -->
        {#each SECTIONS as [name, , Section] (name)}
          <Tabs.Content value={name} tabindex={-1}>
            <div class="stack">
              <div>
                <h2>{t(`settings-${name}`)}</h2>
                <p class="muted">{t(`settings-${name}-lead`)}</p>
              </div>
              <ErrorNote problem={reading.problem} />
              {#if view}<Section {view} {setup} {reload} />{/if}
            </div>
          </Tabs.Content>
        {/each}
      </Tabs.Root>
      <Dialog.Close
        class="button quiet settings-close"
        aria-label={t("close")}
        data-testid="settings-close"
      >
        <X size={16} />
      </Dialog.Close>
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
    inset: 0;
    z-index: 10;
    width: min(920px, 100vw - 48px);
    height: min(660px, 100vh - 104px);
    margin: auto;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    outline: none;
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  :global(.settings .sections) {
    display: grid;
    grid-template: minmax(0, 1fr) / 188px minmax(0, 1fr);
    height: 100%;
  }

  :global(.settings-title) {
    padding: 2px 10px 14px;
    font-size: var(--text-lg);
    font-weight: 600;
  }

  :global(.settings .settings-close) {
    position: absolute;
    top: 14px;
    right: 16px;
  }

  :global(.settings [role="tabpanel"]) {
    padding: 20px 44px 28px 28px;
    overflow: auto;
    outline: none;
  }

  .side {
    padding: 18px 10px;
    border-right: 1px solid var(--border);
    background: var(--surface-sunken);
  }

  .side :global([role="tab"]) {
    width: 100%;
    height: 32px;
    margin-bottom: 2px;
    padding: 0 10px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    color: var(--text-muted);
  }

  .side :global([role="tab"]:hover) {
    background: var(--surface-hover);
  }

  .side :global([role="tab"][aria-selected="true"]) {
    background: var(--accent-soft);
    color: var(--text);
    font-weight: 600;
  }

  .stack {
    gap: 16px;
  }

  h2 {
    margin-bottom: 4px;
    font-size: var(--text-lg);
    font-weight: 600;
  }
</style>
