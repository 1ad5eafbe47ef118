<!-- Searches the whole preview, folded lines included. -->
<script lang="ts">
  import ChevronDown from "icons/chevron-down";
  import ChevronUp from "icons/chevron-up";
  import X from "icons/x";
  import { isComposing } from "../lib/composing";
  import { t } from "../lib/i18n";
  import type { Pager } from "./pager.svelte";
  import Tool from "./Tool.svelte";

  let { pager, onclose }: { pager: Pager; onclose: () => void } = $props();

  let input: HTMLInputElement;

  const status = $derived.by(() => {
    const { search, match } = pager;
    if (!search?.text) return "";
    if (!match) return t("preview-no-match");
    const place = { index: search.index + 1, count: match.count };
    return t(match.more ? "preview-match-more" : "preview-match", place);
  });

  export function focus() {
    input.focus();
    input.select();
  }

  function step(by: number) {
    const { search, match } = pager;
    if (!search || !match) return;
    void pager.find({ ...search, index: (search.index + by + match.count) % match.count });
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
    event.stopPropagation();
    if (event.key === "Escape") onclose();
    else step(event.shiftKey ? -1 : 1);
  }
</script>

<div role="search">
  <input
    type="text"
    spellcheck="false"
    placeholder={t("preview-search-label")}
    aria-label={t("preview-search-label")}
    data-testid="diff-search"
    bind:this={input}
    oninput={() => pager.find({ text: input.value, index: 0 })}
    {onkeydown}
  />
  <span class="muted" role="status">{status}</span>
  <Tool icon={ChevronUp} label={t("preview-previous-match")} onclick={() => step(-1)} />
  <Tool icon={ChevronDown} label={t("preview-next-match")} onclick={() => step(1)} />
  <Tool icon={X} label={t("preview-close-search")} onclick={onclose} />
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 2px;
    padding: 4px 8px 4px 16px;
    border-bottom: 1px solid var(--border);
    font-size: var(--text-sm);
  }

  div:focus-within {
    border-color: var(--accent);
  }

  input {
    flex: 1;
    min-width: 0;
    padding: 0;
    border: 0;
    outline: 0;
    background: none;
  }

  span {
    padding: 0 8px;
    font-variant-numeric: tabular-nums;
  }
</style>
