<!-- Every file of an action that has several. Choosing one scrolls to its rows. -->
<script lang="ts">
  import type { FileSummary } from "../bindings/FileSummary";
  import { t } from "../lib/i18n";
  import FileNotes from "./FileNotes.svelte";
  import FileTitle from "./FileTitle.svelte";

  let { files, onchoose }: { files: FileSummary[]; onchoose: (index: number) => void } = $props();
</script>

<ul aria-label={t("preview-files")}>
  {#each files as file, index (index)}
    <li>
      <button onclick={() => onchoose(index)}><FileTitle {file} /></button>
      <FileNotes {file} />
    </li>
  {/each}
</ul>

<style>
  ul {
    flex: none;
    max-height: 30%;
    padding: 4px 0;
    overflow-y: auto;
    border-bottom: 1px solid var(--border);
    font-size: var(--text-sm);
    list-style: none;
  }

  li {
    padding: 2px 16px;
  }

  li:hover {
    background: var(--surface-hover);
  }

  button {
    width: 100%;
    padding: 0;
    border: 0;
    background: none;
  }
</style>
