<!-- The body of a preview in one of its views, under a bar with the tools for reading it. -->
<script lang="ts" module>
  export interface View {
    id: string;
    label: string;
    /** A view without a sheet is drawn by the viewer's children. */
    sheet?: number;
  }
</script>

<script lang="ts">
  import ChevronDown from "icons/chevron-down";
  import ChevronUp from "icons/chevron-up";
  import Columns2 from "icons/columns-2";
  import Search from "icons/search";
  import { type Snippet, tick, untrack } from "svelte";
  import type { Preview } from "../bindings/Preview";
  import { t } from "../lib/i18n";
  import { type Shortcut, useShortcuts } from "../lib/shortcuts.svelte";
  import { chooseSplit, frameOf } from "./geometry.svelte";
  import { Pager } from "./pager.svelte";
  import SearchBar from "./SearchBar.svelte";
  import Sheet from "./Sheet.svelte";
  import Tool from "./Tool.svelte";

  interface Props {
    actionId: string;
    preview: Preview;
    views: View[];
    /** The id of a view. Without one, the first is shown. */
    chosen?: string;
    subject?: Snippet;
    /** Goes between the bar and the view. */
    above?: Snippet;
    children?: Snippet;
    /** The rows take no more height than they need. */
    snug?: boolean;
    /** If given, the operator is led through every row, and then this is called. */
    onseen?: () => void;
  }

  let { chosen = $bindable(), ...props }: Props = $props();

  const { actionId, preview, views } = $derived(props);
  const view = $derived(views.find(({ id }) => id === chosen) ?? views[0]);
  const sheet = $derived(view?.sheet);
  const shape = $derived(sheet === undefined ? undefined : preview.sheets[sheet]);
  const pager = $derived.by(() => {
    const index = sheet;
    return untrack(() => shape && new Pager(actionId, index ?? 0, shape));
  });
  const files = $derived(preview.body.type === "files" ? preview.body.files : []);
  const twoSides = $derived(shape?.two_sides ?? false);
  const split = $derived(shape !== undefined && frameOf(shape).split);
  const searchable = $derived((shape?.last_line ?? 0) > 0);

  /** The pager that is being searched, so that a search ends with its view. */
  let searched = $state.raw<Pager>();
  let searchBar = $state<{ focus: () => void }>();
  const searching = $derived(pager !== undefined && searched === pager);

  $effect(() => {
    if (pager?.allSeen) untrack(() => props.onseen?.());
  });

  export const showSection = (section: number) => pager?.showSection(section);

  async function openSearch() {
    searched = pager;
    await tick();
    searchBar?.focus();
  }

  function closeSearch() {
    searched = undefined;
    void pager?.find(null);
  }

  const nextChange = () => pager?.showChange("change_after");
  const previousChange = () => pager?.showChange("change_before");
  const toggleSplit = () => chooseSplit(!split);

  function nextView() {
    chosen = views[(views.findIndex((other) => other === view) + 1) % views.length]?.id;
  }

  function key(id: string, keys: string[], enabled: boolean, run: () => unknown): Shortcut {
    return { id, keys, enabled, run, label: t(`${id}-shortcut`), group: "preview" };
  }

  useShortcuts(() => [
    key("preview-next-view", ["v"], views.length > 1, nextView),
    key("preview-search", ["/", "Ctrl+f"], searchable, openSearch),
    key("preview-split", ["s"], twoSides, toggleSplit),
    ...[
      key("preview-next-change", ["n"], twoSides, nextChange),
      key("preview-previous-change", ["p"], twoSides, previousChange),
      key("preview-page-down", ["PageDown"], searchable, () => pager?.turnPage(1)),
      key("preview-page-up", ["PageUp"], searchable, () => pager?.turnPage(-1)),
    ].map((shortcut) => ({ ...shortcut, repeats: true })),
  ]);
</script>

<div class="bar">
  <div class="subject">{@render props.subject?.()}</div>
  {#if twoSides}
    <Tool icon={ChevronUp} label={t("preview-previous-change")} onclick={previousChange} />
    <Tool icon={ChevronDown} label={t("preview-next-change")} onclick={nextChange} />
    <Tool icon={Columns2} label={t("preview-split")} pressed={split} onclick={toggleSplit} />
  {/if}
  {#if searchable}
    <Tool
      icon={Search}
      label={t("preview-search")}
      pressed={searching}
      onclick={() => (searching ? closeSearch() : openSearch())}
    />
  {/if}
  {#if views.length > 1}
    <div class="views" role="group" aria-label={t("preview-views")} title={t("preview-views")}>
      {#each views as { id, label } (id)}
        <button
          aria-pressed={id === view?.id}
          data-testid="view-{id}"
          onclick={() => (chosen = id)}
        >
          {label}
        </button>
      {/each}
    </div>
  {/if}
</div>
{@render props.above?.()}
{#if pager && view}
  {#key pager}
    {#if searching}
      <SearchBar {pager} onclose={closeSearch} bind:this={searchBar} />
    {/if}
    {#if pager.failure !== undefined}
      <p class="failure" role="alert">
        {t("preview-failed", { reason: pager.failure })}
        <button class="link" onclick={() => (pager.failure = undefined)}>
          {t("preview-retry")}
        </button>
      </p>
    {/if}
    <Sheet {pager} {files} label={view.label} snug={props.snug} guided={!!props.onseen} />
  {/key}
{:else}
  {@render props.children?.()}
{/if}

<style>
  .bar {
    display: flex;
    flex: none;
    gap: 2px;
    max-height: 50%;
    min-height: 35px;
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

  .views {
    display: flex;
    flex: none;
    height: 26px;
    margin-left: 6px;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--surface-hover);
  }

  .views button {
    padding: 0 9px;
    border: 0;
    border-radius: var(--radius-sm);
    background: none;
    color: var(--text-muted);
    font-weight: 500;
    white-space: nowrap;
  }

  .views [aria-pressed="true"] {
    background: var(--surface);
    box-shadow: 0 0 0 1px var(--border-strong);
    color: var(--text);
  }

  .failure {
    padding: 8px 16px;
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
