<!-- The rules screen. -->
<script lang="ts">
  import BadgeCheck from "icons/badge-check";
  import ChartColumn from "icons/chart-column";
  import FileExclamationPoint from "icons/file-exclamation-point";
  import Pencil from "icons/pencil";
  import Scale from "icons/scale";
  import { tick } from "svelte";
  import type { Setup } from "../bindings/Setup";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import Callout from "../widgets/Callout.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Screen from "../widgets/Screen.svelte";
  import { PolicyDraft } from "./editor/draft.svelte";
  import Editor from "./editor/Editor.svelte";
  import Grants from "./Grants.svelte";
  import InForce from "./InForce.svelte";
  import { useLive } from "./live.svelte";
  import Overview from "./overview/Overview.svelte";
  import "./parts.css";
  import Suggestions from "./Suggestions.svelte";

  const SECTIONS = [
    { name: "force", icon: Scale },
    { name: "grants", icon: BadgeCheck },
    { name: "editor", icon: Pencil },
    { name: "overview", icon: ChartColumn },
  ];

  let { setup, open = $bindable() }: { setup: Setup; open: boolean } = $props();

  const rules = useLive(ipc.rules);
  const view = $derived(rules.value);
  const draft = new PolicyDraft(() => view?.policy.text ?? "");
  let section = $state(draft.unsaved ? "editor" : "force");
  let editor = $state<{ goTo: (line: number) => void }>();

  async function edit(line: number) {
    section = "editor";
    await tick();
    editor?.goTo(line);
  }
</script>

<Screen id="rules" sections={SECTIONS} width={1120} height={860} bind:open bind:section>
  {#snippet badge({ name })}
    {#if name === "editor" && draft.unsaved}
      <span class="rules-tag tone-warning" data-testid="draft-badge">{t("rules-draft")}</span>
    {/if}
  {/snippet}
  {#snippet children({ name })}
    <ErrorNote problem={rules.problem} />
    {#if name === "force" && view}
      {#if setup.file_problem}
        <Callout tone="danger" icon={FileExclamationPoint} data-testid="rules-file-problem">
          <p><strong>{t("settings-file-broken")}</strong> {t("settings-file-broken-lead")}</p>
          <p class="cause mono selectable">{setup.file_problem}</p>
        </Callout>
      {/if}
      <InForce {view} onedit={edit} />
    {:else if name === "grants" && view && section === name}
      <Grants grants={view.grants} reload={rules.reload} />
      <Suggestions />
    {:else if name === "editor" && view}
      <Editor {view} {draft} agents={setup.agents} reload={rules.reload} bind:this={editor} />
    {:else if name === "overview" && section === name}
      <Overview />
    {/if}
  {/snippet}
</Screen>

<style>
  .rules-tag {
    margin-left: auto;
  }

  .cause {
    font-size: var(--text-xs);
    white-space: pre-wrap;
  }
</style>
