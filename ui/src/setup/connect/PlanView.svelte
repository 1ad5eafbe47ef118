<!-- What connecting or disconnecting would change, and the button that does it. -->
<script lang="ts">
  import Info from "icons/info";
  import { onMount, tick } from "svelte";
  import type { Client } from "../../bindings/Client";
  import type { ConnectionPlan } from "../../bindings/ConnectionPlan";
  import { Call } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { retell } from "../../lib/said";
  import Callout from "../../widgets/Callout.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Switch from "../settings/Switch.svelte";
  import FileChange from "./FileChange.svelte";

  interface Props {
    client: Client;
    name: string;
    isUndoing: boolean;
    reload: () => Promise<void>;
    onclose: () => void;
  }

  let { client, name, isUndoing, reload, onclose }: Props = $props();

  let plan = $state.raw<ConnectionPlan>();
  let isMoving = $state(false);
  let group = $state<HTMLElement>();
  const call = new Call();

  async function draw(moving: boolean) {
    const step = isUndoing ? "disconnect" : moving ? "connect_and_move" : "connect";
    plan = await ipc.planConnection(client, step);
    isMoving = moving;
  }

  async function apply({ id }: ConnectionPlan) {
    try {
      await ipc.applyConnection(id);
    } catch (error) {
      // A plan is spent either way, and the files may have moved on.
      await draw(isMoving);
      throw error;
    }
    await reload();
    onclose();
  }

  onMount(async () => {
    await call.run(() => draw(false));
    await tick();
    group?.focus({ preventScroll: true });
    group?.parentElement?.scrollIntoView({ block: "start" });
  });
</script>

<div
  bind:this={group}
  class="plan stack"
  role="group"
  tabindex="-1"
  aria-label={t("connection-plan", { name })}
  aria-busy={call.busy}
  data-testid="connection-plan"
>
  {#if plan}
    {#if !isUndoing}
      <Switch
        label={t("connection-move")}
        about={t("connection-move-about")}
        on={isMoving}
        change={draw}
        testid="move-mcp"
      />
    {/if}
    {#if plan.notes.length > 0}
      <Callout tone="warning" icon={Info}>
        <ul class="selectable" data-testid="connection-notes">
          {#each plan.notes as note, index (index)}<li>{retell(note)}</li>{/each}
        </ul>
      </Callout>
    {/if}
    {#each plan.files as file, index (file.path)}<FileChange {file} isWhole={index === 0} />{/each}
  {/if}
  <div class="foot stack">
    <ErrorNote problem={call.problem} />
    <div class="line">
      {#if plan && !plan.is_empty}
        {const shown = $derived(plan)}
        <button
          class={["button", isUndoing ? "danger" : "primary"]}
          disabled={call.busy}
          data-testid="connection-apply"
          onclick={() => call.run(() => apply(shown))}
        >
          {t(isUndoing ? "connection-apply-undo" : "connection-apply", { name })}
        </button>
      {/if}
      <button class="button" data-testid="connection-cancel" onclick={onclose}>
        {t("settings-cancel")}
      </button>
      {#if plan}
        <span class="muted">
          {t(plan.is_empty ? "connection-unchanged" : "connection-restart", { name })}
        </span>
      {/if}
    </div>
  </div>
</div>

<style>
  .plan {
    gap: 10px;
    outline: none;
  }

  /* It reaches below the padding of what scrolls, so that no diff shows under it. */
  .foot {
    position: sticky;
    bottom: -28px;
    gap: 8px;
    margin-bottom: -12px;
    padding: 10px 0 14px;
    background: var(--surface);
  }

  ul {
    display: grid;
    gap: 4px;
    padding: 0;
    font-size: var(--text-sm);
    list-style: none;
  }

  span {
    font-size: var(--text-sm);
  }
</style>
