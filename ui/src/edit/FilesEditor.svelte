<!-- The files to tick, above the one that is open. -->
<script lang="ts">
  import type { Card } from "../bindings/Card";
  import type { EditableFile } from "../bindings/EditableFile";
  import type { FileSummary } from "../bindings/FileSummary";
  import { t } from "../lib/i18n";
  import FileTitle from "../previews/FileTitle.svelte";
  import type { Draft } from "./draft.svelte";
  import FileEditor from "./FileEditor.svelte";

  interface Props {
    card: Card;
    draft: Draft;
    focus: boolean;
    files: EditableFile[];
    summaries: FileSummary[];
  }

  let { card, draft, focus, files, summaries }: Props = $props();

  let number = $state(0);
  const alone = $derived(files.length === 1);
  const file = $derived(files[number]);
  const pathOf = (summary?: FileSummary) => summary?.path.map(({ text }) => text).join("") ?? "";

  function standing(index: number): string {
    if (!draft.isTicked(index)) return t("edit-left-out");
    const isEdited = draft.typed(index) !== undefined || draft.leftOutHunks(index).length > 0;
    return isEdited ? t("edit-edited") : "";
  }

  function focusFirst(list: HTMLElement) {
    if (focus) list.querySelector("input")?.focus();
  }
</script>

{#if !alone}
  <ul aria-label={t("edit-files")} {@attach focusFirst}>
    {#each summaries as summary, index (index)}
      <li class={["line", { open: index === number }]}>
        <input
          type="checkbox"
          aria-label={t("edit-keep", { name: pathOf(summary) })}
          data-testid="edit-file-tick"
          data-file={index}
          bind:checked={() => draft.isTicked(index), (ticked) => draft.tick(index, ticked)}
        />
        <button
          class="line grow"
          aria-current={index === number}
          data-testid="edit-file"
          data-file={index}
          onclick={() => (number = index)}
        >
          <span class={["grow", { leftOut: !draft.isTicked(index) }]}>
            <FileTitle file={summary} />
          </span>
          <span class="standing">{standing(index)}</span>
        </button>
      </li>
    {/each}
  </ul>
{/if}
{#if !draft.isTicked(number)}
  <p class="muted">{t("edit-file-left-out")}</p>
{:else if file}
  {#key number}
    <FileEditor
      {card}
      {draft}
      {file}
      {number}
      {alone}
      path={pathOf(summaries[number])}
      focus={focus && alone}
    />
  {/key}
{/if}

<style>
  ul {
    position: relative;
    flex: none;
    max-height: 30%;
    padding: 6px 8px;
    overflow-y: auto;
    border-bottom: 1px solid var(--border);
    font-size: var(--text-sm);
  }

  li {
    padding-left: 8px;
    border-radius: var(--radius);
  }

  .open {
    background: var(--surface-hover);
    box-shadow: inset 2px 0 var(--accent);
  }

  button {
    padding: 4px 8px 4px 2px;
    border: 0;
    background: none;
  }

  input {
    accent-color: var(--accent);
  }

  .leftOut {
    text-decoration: line-through;
  }

  .standing {
    flex: none;
    color: var(--accent);
    font-size: var(--text-xs);
    font-weight: 600;
  }

  p {
    margin: auto;
  }
</style>
