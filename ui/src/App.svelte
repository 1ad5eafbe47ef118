<script lang="ts">
  import { onMount } from "svelte";
  import type { Launch } from "./bindings/Launch";
  import Inbox from "./inbox/Inbox.svelte";
  import { Call, Reload } from "./lib/call.svelte";
  import { t } from "./lib/i18n";
  import * as ipc from "./lib/ipc";
  import { keep, kept } from "./lib/kept";
  import { later } from "./lib/later.svelte";
  import { useShortcuts } from "./lib/shortcuts.svelte";
  import Banners from "./setup/Banners.svelte";

  /** A usual start is over sooner, and should not flash a screen of its own. */
  const SLOW_START_MS = 1500;

  let slow = $state(false);
  let launch = $state<Launch>();
  let firstRun = $state(false);
  /** The operator has asked for a key in place of a lost one. */
  let replacing = $state(false);
  /** The first run was left for the settings of gates. */
  let pairing = $state(false);
  /** A notification that was clicked before the inbox was on screen. */
  let opened = $state(kept<string>("opened"));
  keep("opened", undefined);
  const starting = new Call();
  const rereading = new Reload(async () => {
    const setup = await ipc.setup();
    if (launch?.step === "ready") launch.setup = setup;
  });

  const showsInbox = $derived(launch?.step === "ready" && !firstRun);

  // The inbox asks by itself, after its first paint.
  $effect(() => {
    if (slow || starting.problem || (launch && !showsInbox)) void later.load();
  });

  function onlaunch(next: Launch) {
    launch = next;
    replacing = false;
    firstRun =
      next.step === "ready" &&
      !next.setup.unreviewed &&
      next.setup.agents.length + next.setup.gates.length === 0;
  }

  onMount(() => {
    setTimeout(() => (slow = true), SLOW_START_MS);
    void starting.run(() => ipc.listening.then(ipc.launch).then(onlaunch));
    return ipc.onEvent((event) => {
      if (event.type === "settings_changed" || event.type === "gates_changed")
        void rereading.request();
      if (event.type !== "open" || !firstRun) return;
      opened = event.id;
      firstRun = false;
    });
  });

  useShortcuts(() => [
    { id: "quit", label: t("quit"), group: "app", keys: ["Ctrl+q"], run: ipc.quit },
  ]);

  /** The other shortcuts rest while a dialog is open. */
  function quitFromAnywhere(event: KeyboardEvent) {
    const pressed = (event.ctrlKey || event.metaKey) && !event.altKey && event.key === "q";
    if (pressed && !event.defaultPrevented) void ipc.quit();
  }

  function keepBrowserMenuToText(event: MouseEvent) {
    const inField = event.target instanceof HTMLInputElement;
    if (!inField && getSelection()?.isCollapsed !== false) event.preventDefault();
  }
</script>

<svelte:window onkeydown={quitFromAnywhere} oncontextmenu={keepBrowserMenuToText} />

{#if launch?.step === "ready"}
  <div class="running">
    <Banners setup={launch.setup} />
    <div>
      {#if showsInbox}
        {#key launch}
          <Inbox bind:setup={launch.setup} demo={launch.demo} {opened} {pairing} {onlaunch} />
        {/key}
      {:else if later.parts}
        <later.parts.FirstRun
          bind:setup={launch.setup}
          ondone={() => (firstRun = false)}
          onpair={() => ([firstRun, pairing] = [false, true])}
        />
      {/if}
    </div>
  </div>
{:else if later.parts}
  {const { Halted, NewKey, Page, Unlock } = later.parts}
  {#if launch?.step === "new_key"}
    <NewKey hasKeyring={launch.has_keyring} {onlaunch} />
  {:else if launch?.step === "locked"}
    <Unlock {onlaunch} />
  {:else if launch?.step === "key_lost" && replacing}
    <NewKey hasKeyring={launch.has_keyring} {onlaunch} oncancel={() => (replacing = false)} />
  {:else if launch}
    <Halted
      at={launch.step}
      problem={launch.problem}
      {onlaunch}
      onreplace={() => (replacing = true)}
    />
  {:else if starting.problem}
    <Halted at="gate_failed" problem={starting.problem} {onlaunch} />
  {:else}
    <Page title={t("starting")} lead={t("starting-lead")} />
  {/if}
{/if}

<style>
  .running {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }
</style>
