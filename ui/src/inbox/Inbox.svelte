<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import { Tabs } from "bits-ui";
  import { onMount, untrack } from "svelte";
  import type { Launch } from "../bindings/Launch";
  import type { Setup } from "../bindings/Setup";
  import type { Tab } from "../bindings/Tab";
  import GateAlert from "../gates/GateAlert.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { later } from "../lib/later.svelte";
  import { asking } from "../lib/passphrase.svelte";
  import { useShortcuts, type Shortcut } from "../lib/shortcuts.svelte";
  import Callout from "../widgets/Callout.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Logo from "../widgets/Logo.svelte";
  import Empty from "./Empty.svelte";
  import Filters from "./Filters.svelte";
  import { InboxState } from "./inbox.svelte";
  import Outages from "./Outages.svelte";
  import RowList from "./RowList.svelte";
  import StatusLine from "./StatusLine.svelte";

  interface Props {
    setup: Setup;
    demo: boolean;
    opened: string | undefined;
    pairing: boolean;
    onlaunch: (next: Launch) => void;
  }

  let { setup = $bindable(), demo, opened, pairing, onlaunch }: Props = $props();

  const inbox = new InboxState();
  const problem = $derived(inbox.problem);
  let list: { focus: () => void };
  let settingsOpen = $state(untrack(() => pairing));
  let section = $state(untrack(() => (pairing ? "gates" : "connections")));
  let rulesOpen = $state(false);
  let moveSeen = $state(false);
  const movedFrom = $derived(moveSeen ? null : setup.moved_from);
  const absent = $derived(setup.gates.filter(({ reach }) => reach !== "live"));

  function onsettings() {
    if (absent.length) section = "gates";
    settingsOpen = true;
  }

  // Not on mount: Rust reads the list while the frame around it is made.
  void inbox.start(untrack(() => opened));

  onMount(() =>
    ipc.onEvent((event) => {
      if (event.type === "open") {
        settingsOpen = rulesOpen = false;
        // Or the passphrase would be typed over one card, and sign for another.
        asking.question?.answer(false);
      }
      inbox.hear(event);
    }),
  );

  $effect(() => inbox.keep());

  useShortcuts(() => {
    const one = (id: string, key: string, run: () => unknown): Shortcut => {
      return { id, label: t(id), group: "list", keys: [key], run };
    };
    return [
      { ...one("go-next", "j", () => inbox.move(1)), repeats: true },
      { ...one("go-previous", "k", () => inbox.move(-1)), repeats: true },
      one("go-waiting", "1", () => inbox.showTab("waiting")),
      one("go-history", "2", () => inbox.showTab("history")),
    ];
  });
</script>

<!-- The operator may have edited the target while they were in another window. -->
<svelte:window onfocus={() => inbox.opening.request()} />

<div class="inbox" data-testid="inbox">
  {#if demo && later.parts}<later.parts.Demo {inbox} {onlaunch} />{/if}
  <nav aria-label={t("inbox")}>
    <header class="line">
      <Logo size={22} />
      <span class="grow">{t("app-name")}</span>
      {#if later.parts}
        <later.parts.RulesButton {setup} bind:open={rulesOpen} />
        <later.parts.Settings bind:setup bind:open={settingsOpen} bind:section />
      {/if}
    </header>
    <!-- Or a tab that gets its focus back with the window would undo a notification click. -->
    <Tabs.Root
      class="lists"
      activationMode="manual"
      bind:value={() => inbox.tab, (tab) => inbox.showTab(tab as Tab)}
    >
      <Tabs.List class="tabs">
        <Tabs.Trigger value="waiting" data-testid="tab-waiting">
          {t("tab-waiting")}
          {#if inbox.page?.waiting}
            <span class="count">{t("count", { count: inbox.page.waiting })}</span>
          {/if}
        </Tabs.Trigger>
        <Tabs.Trigger value="history" data-testid="tab-history">{t("tab-history")}</Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content class="lists" value={inbox.tab} tabindex={-1}>
        <Filters {inbox} onleave={() => list.focus()} />
        <RowList {inbox} bind:this={list} />
        {#if later.parts}
          <later.parts.BatchBar {inbox} />
          <later.parts.HistoryBar {inbox} />
        {/if}
      </Tabs.Content>
    </Tabs.Root>
    <StatusLine {inbox} url={setup.url} gates={setup.gates} />
  </nav>
  <main>
    {#if movedFrom || problem || setup.outages.length || absent.length}
      <div class="alerts stack">
        {#if movedFrom}
          <Callout tone="warning" icon={TriangleAlert} data-testid="gate-moved">
            <p class="selectable">{t("gate-moved", { from: movedFrom, to: setup.url })}</p>
            <button class="link" onclick={() => (moveSeen = true)}>{t("dismiss")}</button>
          </Callout>
        {/if}
        {#each absent as gate (gate.name)}<GateAlert {gate} />{/each}
        <Outages outages={setup.outages} />
        <ErrorNote {problem} />
      </div>
    {/if}
    {#if inbox.card && later.parts}
      {#key inbox.card.entry.id + inbox.card.hash}<later.parts.CardView
          card={inbox.card}
          {inbox}
          paused={setup.paused && !inbox.card.entry.gate}
        />{/key}
    {:else if inbox.page?.total === 0 && !problem}
      <Empty {inbox} down={setup.outages.length + absent.length > 0} {onsettings} />
    {/if}
  </main>
</div>
{#if asking.question && later.parts}
  {#key asking.question}<later.parts.PassphraseDialog question={asking.question} />{/key}
{/if}

<style>
  .inbox {
    --list-width: clamp(260px, 27vw, 360px);

    display: grid;
    /* The last row and the last column are empty but for the demo's store. */
    grid-template: auto minmax(0, 1fr) auto / var(--list-width) minmax(0, 1fr) auto;
    height: 100%;
  }

  nav,
  main {
    display: flex;
    flex-direction: column;
  }

  main {
    grid-area: 2 / 2 / 4;
  }

  nav {
    grid-area: 2 / 1;
    border-right: 1px solid var(--border);
    background: var(--surface-sunken);
  }

  header {
    gap: 6px;
    height: 54px;
    padding: 12px 6px 10px 14px;
    font-size: 14px;
    font-weight: 600;
  }

  nav :global(.lists) {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    outline: none;
  }

  nav :global(.tabs) {
    display: flex;
    margin: 0 10px 8px;
    padding: 2px;
    border-radius: 8px;
    background: var(--surface-hover);
  }

  nav :global([role="tab"]) {
    display: flex;
    flex: 1;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: 26px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    color: var(--text-muted);
    font-weight: 500;
  }

  nav :global([role="tab"][aria-selected="true"]) {
    background: var(--surface);
    box-shadow: 0 1px 2px rgb(0 0 0 / 0.14);
    color: var(--text);
  }

  .count {
    min-width: 17px;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--accent);
    color: var(--on-accent);
    font-size: var(--text-xs);
    font-weight: 600;
    line-height: 17px;
  }

  .alerts {
    padding: 12px 16px 0;
  }
</style>
