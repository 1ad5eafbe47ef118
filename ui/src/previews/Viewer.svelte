<!-- One action's preview: what it is about, the tools and keys for reading it, and its rows. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import Columns2 from "@lucide/svelte/icons/columns-2";
  import Search from "@lucide/svelte/icons/search";
  import { tick, untrack } from "svelte";
  import type { Preview } from "../bindings/Preview";
  import { t } from "../lib/i18n";
  import Counts from "./Counts.svelte";
  import FileList from "./FileList.svelte";
  import FileNotes from "./FileNotes.svelte";
  import FileTitle from "./FileTitle.svelte";
  import { chooseSplit, frameOf, hasTwoSides } from "./geometry.svelte";
  import { Pager } from "./pager.svelte";
  import Revealed from "./Revealed.svelte";
  import SearchBar from "./SearchBar.svelte";
  import Sheet from "./Sheet.svelte";
  import Tool from "./Tool.svelte";
  import "./colours.css";

  interface Props {
    actionId: string;
    preview: Preview;
    seen?: boolean;
  }

  let { actionId, preview, seen = $bindable() }: Props = $props();

  const pager = new Pager(
    untrack(() => actionId),
    () => preview,
  );
  let searching = $state(false);
  let searchBar = $state<{ focus: () => void }>();

  const body = $derived(preview.body);
  const files = $derived(body.type === "files" ? body.files : []);
  const split = $derived(frameOf(preview).split);
  const total = (count: "added" | "removed") => files.reduce((sum, file) => sum + file[count], 0);

  $effect(() => {
    seen = body.type !== "command" || pager.allSeen;
  });

  async function openSearch() {
    searching = true;
    await tick();
    searchBar?.focus();
  }

  function closeSearch() {
    searching = false;
    void pager.find(null);
  }

  const nextChange = () => pager.showChange("change_after");
  const previousChange = () => pager.showChange("change_before");
  const toggleSplit = () => hasTwoSides(preview) && chooseSplit(!split);
  const turnPage = (by: number) => pager.scrollTo(pager.top + by * Math.max(1, pager.height - 2));

  const KEYS: Record<string, () => unknown> = {
    n: nextChange,
    p: previousChange,
    s: toggleSplit,
    "/": openSearch,
    "Ctrl+f": openSearch,
    PageDown: () => turnPage(1),
    PageUp: () => turnPage(-1),
  };

  function onkeydown(event: KeyboardEvent) {
    const elsewhere = "input, textarea, [contenteditable], dialog, [role=dialog]";
    if (event.altKey || (event.target instanceof Element && event.target.closest(elsewhere)))
      return;
    const act = KEYS[(event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }
</script>

<svelte:window {onkeydown} />

<div class="viewer">
  <header>
    <div class="subject">
      {#if body.type === "command"}
        <b>{t("preview-folder")}</b>
        <span class="mono selectable"><Revealed pieces={body.folder} /></span>
      {:else if body.type === "fields"}
        <b>{t("preview-fields")}</b>
        <span class="mono selectable">{body.kind}</span>
      {:else if files[0] && files.length === 1}
        <FileTitle file={files[0]} />
        <FileNotes file={files[0]} />
      {:else}
        <b>{t("preview-file-count", { count: files.length })}</b>
        <Counts added={total("added")} removed={total("removed")} />
      {/if}
    </div>
    {#if hasTwoSides(preview)}
      <Tool icon={ChevronUp} label={t("preview-previous-change")} onclick={previousChange} />
      <Tool icon={ChevronDown} label={t("preview-next-change")} onclick={nextChange} />
      <Tool icon={Columns2} label={t("preview-split")} pressed={split} onclick={toggleSplit} />
    {/if}
    {#if preview.last_line > 0}
      <Tool
        icon={Search}
        label={t("preview-search")}
        pressed={searching}
        onclick={() => (searching ? closeSearch() : openSearch())}
      />
    {/if}
  </header>
  {#if files.length > 1}
    <FileList {files} onchoose={(index) => pager.showSection(index)} />
  {/if}
  {#if searching}
    <SearchBar {pager} onclose={closeSearch} bind:this={searchBar} />
  {/if}
  {#if pager.failure !== undefined}
    <p class="failure" role="alert">
      {t("preview-failed", { reason: pager.failure })}
      <button onclick={() => (pager.failure = undefined)}>{t("preview-retry")}</button>
    </p>
  {/if}
  <Sheet {pager} {files} label={t(`preview-rows-${body.type}`)} />
</div>

<style>
  .viewer {
    display: flex;
    flex: 1;
    flex-direction: column;
    height: 100%;
    min-width: 0;
    min-height: 0;
    background: var(--surface);
  }

  header {
    display: flex;
    flex: none;
    gap: 2px;
    max-height: 50%;
    padding: 4px 8px 4px 16px;
    overflow-y: auto;
    border-bottom: 1px solid var(--border);
    background: var(--surface-sunken);
    font-size: var(--text-sm);
  }

  .subject {
    flex: 1;
    min-width: 0;
    padding: 4px 8px 4px 0;
    overflow-wrap: anywhere;
  }

  b {
    margin-right: 6px;
    color: var(--text-muted);
    font-weight: 600;
  }

  .failure {
    padding: 8px 16px;
    background: var(--danger-soft);
    color: var(--danger);
  }

  .failure button {
    border: 0;
    background: none;
    text-decoration: underline;
  }
</style>
