<script lang="ts">
  import type { FileDiff } from "../../bindings/FileDiff";
  import { t } from "../../lib/i18n";

  let { file, isWhole }: { file: FileDiff; isWhole: boolean } = $props();

  const SIGNS = { same: " ", removed: "−", added: "+" };
  const count = (change: string) => file.lines.filter((line) => line.change === change).length;
</script>

<figure data-testid="connection-file">
  <figcaption class="line">
    <span class="grow mono selectable">{file.path}</span>
    {#if file.is_new || file.is_removed}
      <span class="muted">
        {t(file.is_new ? "connection-file-new" : "connection-file-removed")}
      </span>
    {/if}
    {#if count("added")}<span class="plus">+{count("added")}</span>{/if}
    {#if count("removed")}<span class="minus">−{count("removed")}</span>{/if}
  </figcaption>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
  <div
    class={["lines mono selectable", { boxed: !isWhole }]}
    role="group"
    aria-label={file.path}
    tabindex="0"
  >
    {#each file.lines as { change, text }, index (index)}
      <p class={change ?? "muted"}><span>{change && SIGNS[change]}</span>{text}</p>
    {/each}
  </div>
</figure>

<style>
  figure {
    margin: 0;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }

  figcaption {
    padding: 6px 10px;
    border-bottom: 1px solid var(--border);
    background: var(--surface-sunken);
  }

  .boxed {
    max-height: 240px;
    overflow: auto;
  }

  .lines {
    outline-offset: -2px;
    font-size: var(--text-xs);
    line-height: 1.6;
  }

  p {
    padding: 0 10px 0 26px;
    white-space: pre-wrap;
  }

  p span {
    display: inline-block;
    width: 16px;
    margin-left: -16px;
  }

  .added {
    background: var(--diff-add-bg);
  }

  .removed {
    background: var(--diff-remove-bg);
  }

  .plus {
    color: var(--diff-add);
  }

  .minus {
    color: var(--diff-remove);
  }
</style>
