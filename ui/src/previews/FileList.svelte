<!-- Every file of an action that has several. It is one stop for Tab, and the arrows move in it. -->
<script lang="ts">
  import { tick } from "svelte";
  import type { FileSummary } from "../bindings/FileSummary";
  import { t } from "../lib/i18n";
  import FileNotes from "./FileNotes.svelte";
  import FileTitle from "./FileTitle.svelte";
  import { traits } from "./traits";

  interface Props {
    files: FileSummary[];
    chosen: number;
    onchoose: (index: number) => void;
  }

  let { files, chosen, onchoose }: Props = $props();

  /** Files are drawn so many at a time, as the list is scrolled. */
  const BATCH = 40;
  const FILTER_FROM = 10;

  let list: HTMLElement;
  let filter = $state("");
  let limit = $state(BATCH);

  const entries = $derived(
    files.map((file, index) => {
      const path = file.path.map((piece) => piece.text).join("");
      const words = traits(file).map((trait) => t(`preview-${trait}`));
      return { file, index, text: [path, ...words].join(" ").toLowerCase() };
    }),
  );
  const matches = $derived(entries.filter(({ text }) => text.includes(filter.toLowerCase())));
  const drawn = $derived(matches.slice(0, limit));
  const stop = $derived(drawn.some(({ index }) => index === chosen) ? chosen : drawn[0]?.index);

  function onscroll() {
    if (list.scrollTop + 3 * list.clientHeight > list.scrollHeight) limit += BATCH;
  }

  async function move(event: KeyboardEvent, from: number) {
    const to = { ArrowDown: from + 1, ArrowUp: from - 1, Home: 0, End: matches.length - 1 }[
      event.key
    ];
    if (to === undefined) return;
    event.preventDefault();
    if (!matches[to]) return;
    limit = Math.max(limit, to + 1);
    onchoose(matches[to].index);
    await tick();
    list.querySelectorAll("button")[to]?.focus();
  }
</script>

<div class="files">
  {#if files.length >= FILTER_FROM}
    <div class="line filter">
      <input
        class="field"
        spellcheck="false"
        placeholder={t("preview-filter-files")}
        aria-label={t("preview-filter-files")}
        data-testid="file-filter"
        bind:value={filter}
        oninput={() => (limit = BATCH)}
        onkeydown={(event) => event.key === "ArrowDown" && move(event, -1)}
      />
      <span class="muted" role="status">
        {filter && t("preview-match", { index: matches.length, count: files.length })}
      </span>
    </div>
  {/if}
  <ul aria-label={t("preview-files")} bind:this={list} {onscroll}>
    {#each drawn as { file, index }, place (index)}
      <li
        class={{ chosen: index === chosen }}
        aria-posinset={place + 1}
        aria-setsize={matches.length}
      >
        <button
          data-testid="file"
          tabindex={index === stop ? 0 : -1}
          aria-current={index === chosen}
          onclick={() => onchoose(index)}
          onkeydown={(event) => move(event, place)}
        >
          <FileTitle {file} />
        </button>
        <FileNotes {file} />
      </li>
    {/each}
  </ul>
</div>

<style>
  .files {
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 34%;
    border-bottom: 3px double var(--border-strong);
    font-size: var(--text-sm);
  }

  .filter {
    flex: none;
    padding: 6px 16px 2px;
  }

  .field {
    max-width: 280px;
    height: 24px;
  }

  ul {
    padding: 4px 0;
    overflow-y: auto;
    list-style: none;
  }

  li {
    padding: 0 16px;
  }

  li:hover {
    background: var(--surface-hover);
  }

  .chosen {
    background: var(--surface-sunken);
    box-shadow: inset 3px 0 var(--accent);
  }

  button {
    width: 100%;
    min-height: 24px;
    padding: 0;
    border: 0;
    outline-offset: -2px;
    background: none;
  }
</style>
