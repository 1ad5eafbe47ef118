<script lang="ts">
  import Check from "icons/check";
  import Copy from "icons/copy";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { command }: { command: string } = $props();

  let copied = $state<string>();
  const call = new Call();

  const copy = () =>
    call.run(async () => {
      await navigator.clipboard.writeText(command);
      copied = command;
    });
</script>

<div class="box" {@attach (box) => box.scrollIntoView({ block: "nearest" })}>
  <pre class="mono selectable" data-testid="agent-command">{command}</pre>
  <div class="line">
    <span class="grow muted">{t("command-token")}</span>
    <button class="button" aria-live="polite" data-testid="agent-copy" onclick={copy}>
      {#if copied === command}
        <Check size={14} />{t("copied")}
      {:else}
        <Copy size={14} />{t("copy")}
      {/if}
    </button>
  </div>
</div>
<ErrorNote problem={call.problem} />

<style>
  .box {
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface-sunken);
    font-size: var(--text-sm);
  }

  pre {
    padding: 12px;
    font-size: var(--text-xs);
    line-height: 1.7;
    white-space: pre-wrap;
    word-break: break-all;
  }

  .line {
    padding: 8px 8px 8px 12px;
    border-top: 1px solid var(--border);
  }
</style>
