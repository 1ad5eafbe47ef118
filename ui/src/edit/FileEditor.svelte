<!-- One file: its text to retype, or its changes to untick. Each rules the other out. -->
<script lang="ts">
  import { Tabs } from "bits-ui";
  import { untrack } from "svelte";
  import type { Card } from "../bindings/Card";
  import type { EditableFile } from "../bindings/EditableFile";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import type { Draft } from "./draft.svelte";
  import HunkList from "./HunkList.svelte";
  import TextEditor from "./TextEditor.svelte";

  interface Props {
    card: Card;
    draft: Draft;
    file: EditableFile;
    number: number;
    path: string;
    alone: boolean;
    focus: boolean;
  }

  let { card, draft, file, number, path, alone, focus }: Props = $props();

  const retyped = $derived(draft.typed(number) !== undefined);
  const unticked = $derived(draft.leftOutHunks(number).length > 0);
  let view = $state(
    untrack(() => (file.has_text && (retyped || (alone && !unticked)) ? "text" : "hunks")),
  );
  let reverts = $state(0);
  /** The keyboard stays on the tabs once they have been used. */
  let switched = $state(false);

  // Read once, as the card's other news must not reset the editor.
  const readText = () => untrack(() => ipc.editText(card, number));

  function revert() {
    draft.revert(number);
    reverts += 1;
  }
</script>

<Tabs.Root class="file-editor" bind:value={view} onValueChange={() => (switched = true)}>
  <div class="line tools">
    <Tabs.List class="views" aria-label={path}>
      <Tabs.Trigger value="text" disabled={!file.has_text} data-testid="edit-view-text">
        {t("edit-view-text")}
      </Tabs.Trigger>
      <Tabs.Trigger value="hunks" data-testid="edit-view-hunks">
        {t("edit-view-hunks", { count: file.hunks })}
      </Tabs.Trigger>
    </Tabs.List>
    <span class="grow muted">
      {#if view === "text"}
        {t(unticked ? "edit-text-locked" : "edit-text-about")}
      {:else}
        {t(retyped ? "edit-hunks-locked" : "edit-hunks-about")}
      {/if}
    </span>
    {#if retyped || unticked}
      <button class="button quiet" data-testid="edit-revert" onclick={revert}>
        {t("edit-revert")}
      </button>
    {/if}
  </div>
  <Tabs.Content class="file-editor" value={view} tabindex={-1}>
    {#if view === "hunks"}
      <HunkList {card} {draft} file={number} total={file.hunks} locked={retyped} />
    {:else}
      {#await readText() then proposed}
        {#key reverts}
          <TextEditor
            text={draft.typed(number) ?? proposed.text}
            hidden={proposed.hidden}
            label={t("edit-text-of", { path })}
            look="file"
            readOnly={unticked}
            focus={focus && !switched}
            onchange={(text) => draft.type(number, text, proposed.text)}
          />
        {/key}
      {:catch error}
        <ErrorNote problem={ipc.asProblem(error)} />
      {/await}
    {/if}
  </Tabs.Content>
</Tabs.Root>

<style>
  :global(.file-editor) {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    outline: none;
  }

  .tools {
    gap: 12px;
    padding: 6px 16px;
    border-bottom: 1px solid var(--border);
    font-size: var(--text-sm);
  }

  .tools :global(.views) {
    display: flex;
    flex: none;
    padding: 2px;
    border-radius: 8px;
    background: var(--surface-hover);
  }

  .tools :global([role="tab"]) {
    height: 24px;
    padding: 0 10px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    color: var(--text-muted);
    font-weight: 500;
  }

  .tools :global([role="tab"]:disabled) {
    opacity: 0.5;
  }

  .tools :global([role="tab"][aria-selected="true"]) {
    background: var(--surface);
    box-shadow: 0 1px 2px rgb(0 0 0 / 0.14);
    color: var(--text);
  }
</style>
