<!-- The narrowest rule that allows an action, and its backtest, before it is saved. -->
<script lang="ts">
  import Check from "icons/check";
  import Info from "icons/info";
  import { onMount } from "svelte";
  import type { GrantOffer } from "../bindings/GrantOffer";
  import type { Span } from "../bindings/Span";
  import Modal from "../inbox/Modal.svelte";
  import { ignoreRepeat, useArming } from "../lib/arming.svelte";
  import { Call, Reload } from "../lib/call.svelte";
  import { isRepeat } from "../lib/held";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { retell } from "../lib/said";
  import Choice from "../setup/settings/Choice.svelte";
  import Callout from "../widgets/Callout.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import BacktestView from "./BacktestView.svelte";
  import GrantTerms from "./GrantTerms.svelte";

  interface Props {
    actionId: string;
    /** A waiting card's own Approve, and the id of the words for why it is held back, if it is. */
    approval?: { enabled: boolean; waitsFor: string | null; run: () => unknown };
    onclose: () => void;
  }

  let { actionId, approval, onclose }: Props = $props();

  /** Until the operator chooses, Rust takes the shortest that the action allows. */
  let chosen = $state<Span | null>(null);
  let offer = $state.raw<GrantOffer | null>(null);
  let despite = $state(false);
  let body = $state<HTMLElement>();

  const saving = new Call();
  const reading = new Reload(async () => {
    offer = await ipc.offerGrant(actionId, chosen);
    despite = false;
  });
  onMount(() => void reading.request());

  const span = $derived(chosen ?? offer?.span ?? "hour");
  const spans: Span[] = $derived(
    offer?.session ? ["session", "hour", "always"] : ["hour", "always"],
  );
  const current = $derived(offer?.span === span && !reading.problem);
  const isArmed = useArming(() => offer !== null && current);
  const canSave = $derived(current && isArmed() && !saving.busy && (despite || !offer?.discarded));
  const canApprove = $derived(canSave && approval?.enabled === true);

  function choose(next: Span) {
    chosen = next;
    void reading.request();
  }

  const save = (approves: boolean) =>
    saving.run(async () => {
      if (!offer) return;
      await ipc.saveGrant(offer.id, despite);
      if (approves) void approval?.run();
      onclose();
    });

  function onkeydown(event: KeyboardEvent) {
    ignoreRepeat(event);
    const plain = !(isRepeat(event) || event.ctrlKey || event.metaKey || event.altKey);
    if (plain && event.key === "a" && canApprove) void save(true);
  }

  function onOpenAutoFocus(event: Event) {
    event.preventDefault();
    body?.focus();
  }
</script>

<Modal
  title={t("always")}
  width={640}
  held={saving.busy}
  data-testid="always"
  data-span={current ? span : undefined}
  {onclose}
  {onkeydown}
  {onOpenAutoFocus}
>
  <!-- It scrolls, and the keyboard has to be able to reach it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section
    class="body stack"
    tabindex="0"
    aria-label={t("always")}
    aria-busy={!current && !reading.problem}
    bind:this={body}
  >
    {#if offer}
      <GrantTerms {offer}>
        <Choice
          label={t("always-span")}
          options={spans}
          describe={(option) => t(`always-span-${option}`)}
          testid="span"
          bind:value={() => span, choose}
        />
      </GrantTerms>
      <ErrorNote problem={reading.problem} />
      <div>
        <h3>{t("backtest")}</h3>
        <BacktestView backtest={offer.backtest} />
      </div>
    {:else if reading.problem}
      <Callout tone="neutral" icon={Info} role="alert" data-testid="always-none">
        <strong>{t("always-none")}</strong>
        <p class="cause selectable">{retell(reading.problem.message)}</p>
      </Callout>
    {:else}
      <p class="muted" role="status">{t("always-reading")}</p>
    {/if}
  </section>
  <div class="modal-foot stack">
    <ErrorNote problem={saving.problem} />
    {#if offer?.discarded}
      <label class="despite line">
        <input type="checkbox" data-testid="always-despite" bind:checked={despite} />
        {t("always-despite", { count: offer.discarded })}
      </label>
    {/if}
    <div class="line">
      <p class="waits grow" role="status" data-testid="always-waits">
        {#if offer && approval?.waitsFor}{t(approval.waitsFor)}{/if}
      </p>
      <button class="button" disabled={saving.busy} data-testid="always-cancel" onclick={onclose}>
        {t(offer ? "cancel" : "close")}
      </button>
      {#if offer}
        <button
          class={["button", { primary: !approval }]}
          disabled={!canSave}
          data-testid="always-save"
          onclick={() => save(false)}
        >
          {t(approval ? "always-save-only" : "always-save")}
        </button>
      {/if}
      {#if offer && approval}
        <button
          class="button primary"
          disabled={!canApprove}
          aria-keyshortcuts="a"
          data-testid="always-approve"
          onclick={() => save(true)}
        >
          <Check size={14} strokeWidth={2.25} />{t("always-save-approve")}
          <kbd aria-hidden="true">A</kbd>
        </button>
      {/if}
    </div>
  </div>
</Modal>

<style>
  .body {
    padding: 0 20px 16px;
    overflow-y: auto;
    outline: none;
  }

  h3 {
    margin-bottom: 4px;
    font: inherit;
    font-weight: 500;
  }

  .cause::first-letter {
    text-transform: uppercase;
  }

  .modal-foot {
    gap: 8px;
  }

  .despite {
    color: var(--danger);
    font-weight: 600;
  }

  input {
    accent-color: var(--danger);
  }

  .waits {
    color: var(--warning);
    font-size: var(--text-sm);
    font-weight: 500;
    line-height: 1.25;
  }
</style>
