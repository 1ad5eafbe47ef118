<script lang="ts">
  import Plus from "icons/plus";
  import { SvelteSet } from "svelte/reactivity";
  import type { McpStatus } from "../../bindings/McpStatus";
  import type { Problem } from "../../bindings/Problem";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { retell } from "../../lib/said";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Entries from "./Entries.svelte";
  import McpForm from "./McpForm.svelte";
  import McpTools from "./McpTools.svelte";
  import type { SectionProps } from "./section";

  const TONES = { starting: "neutral", idle: "neutral", up: "good", down: "danger" };

  let { view, reload }: SectionProps = $props();

  let adding = $state(false);
  let adder = $state<HTMLElement>();
  let problem = $state.raw<Problem | null>(null);
  const starting = new SvelteSet<string>();

  const report = (error: unknown) => void (problem = ipc.asProblem(error));

  function stateOf(name: string, status: McpStatus) {
    if (starting.has(name)) return "starting";
    return status.is_up ? "up" : status.problem ? "down" : "idle";
  }

  async function start(name: string) {
    if (starting.has(name)) return;
    problem = null;
    starting.add(name);
    await ipc.startMcpServer(name).catch(report);
    await reload();
    starting.delete(name);
  }

  async function onclose(added?: string) {
    adding = false;
    if (added) void start(added);
    await reload();
    adder?.focus();
  }
</script>

<Entries
  kind="mcp"
  entries={view.mcp_servers}
  remove={(name) => ipc.removeMcpServer(name).then(reload)}
>
  {#snippet detail({ address })}
    <p class="mono">{address}</p>
  {/snippet}
  {#snippet actions({ name, status })}
    {const state = $derived(stateOf(name, status))}
    <span class="tag tone-{TONES[state]}" role="status" data-testid="mcp-state">
      {t(`mcp-state-${state}`)}
    </span>
    <button
      class="button quiet"
      aria-label={t(status.is_up ? "mcp-restart-named" : "mcp-start-named", { name })}
      data-testid="mcp-start"
      onclick={() => start(name)}
    >
      {t(status.is_up ? "mcp-restart" : "mcp-start")}
    </button>
  {/snippet}
  {#snippet below({ name, status })}
    {#if status.problem && !starting.has(name)}
      <p class="remark tone-danger selectable" data-testid="mcp-problem">
        {t("mcp-problem", { problem: retell(status.problem) })}
      </p>
    {/if}
    {#if status.has_changes}
      <div class="line">
        <p class="remark tone-warning grow">{t("mcp-changes")}</p>
        <button
          class="button"
          data-testid="mcp-review"
          onclick={() => ipc.reviewMcpServer(name).catch(report)}
        >
          {t("mcp-review")}
        </button>
      </div>
    {/if}
    {#if status.tools.length > 0}<McpTools tools={status.tools} />{/if}
  {/snippet}
</Entries>
<ErrorNote {problem} />
{#if adding}
  <McpForm hasKeyring={view.has_keyring} {onclose} />
{:else}
  <div>
    <button class="button" data-testid="mcp-add" bind:this={adder} onclick={() => (adding = true)}>
      <Plus size={14} />{t("mcp-add")}
    </button>
  </div>
{/if}
