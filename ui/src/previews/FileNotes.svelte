<!-- All that a file's rows cannot show. -->
<script lang="ts">
  import type { FileSummary } from "../bindings/FileSummary";
  import { t } from "../lib/i18n";
  import Revealed from "./Revealed.svelte";

  /** `drawn` says that its images are on screen, with their own captions. */
  let { file, drawn }: { file: FileSummary; drawn?: boolean } = $props();

  const before = $derived(file.before?.mode);
  const after = $derived(file.after?.mode);
  const innermost = $derived(file.new_folders.at(-1));
</script>

<ul class="selectable">
  {#if file.source}
    <li>
      {t(file.operation === "rename" ? "preview-renamed-from" : "preview-copied-from")}
      <code><Revealed pieces={file.source} /></code>
    </li>
  {/if}
  {#if file.requested}
    <li class="warning">
      {t("preview-requested")} <code><Revealed pieces={file.requested} /></code>
    </li>
  {/if}
  {#if innermost}
    <li>
      {t("preview-new-folders", { count: file.new_folders.length })}
      <code><Revealed pieces={innermost} /></code>
    </li>
  {/if}
  {#if after && after !== before}
    <li class="warning">
      {before ? t("preview-mode-change", { before, after }) : t("preview-mode", { after })}
    </li>
  {/if}
  {#if file.whitespace_only}
    <li>{t("preview-whitespace-only")}</li>
  {/if}
  {#if file.operation === "keep"}
    <li>{t("preview-kept")}</li>
  {:else if !file.before?.size && !file.after?.size}
    <li>{t("preview-empty")}</li>
  {/if}
  {#each ["before", "after"] as const as side (side)}
    {#if file[side]?.binary && !drawn}
      <li>
        {t(`preview-binary-${side}`, { size: file[side].size })}
        <code>{file[side].binary}</code>
      </li>
    {/if}
  {/each}
</ul>

<style>
  ul {
    padding: 0;
    color: var(--text-muted);
    list-style: none;
  }

  li {
    margin-top: 4px;
    overflow-wrap: anywhere;
  }

  code {
    color: var(--text);
    font-family: var(--font-mono);
  }

  .warning {
    color: var(--warning);
  }
</style>
