<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import type { Card } from "../bindings/Card";
  import type { Verdict } from "../bindings/Verdict";
  import type { InboxState } from "../inbox/inbox.svelte";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { shortcut } from "../lib/keys";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import DiscardForm from "./DiscardForm.svelte";

  /** Input in a card's first moments was meant for whatever was there before. */
  const ARMING_MS = 600;

  let { card, inbox }: { card: Card; inbox: InboxState } = $props();

  const call = new Call();
  let armed = $state(false);
  let discarding = $state(false);
  const standing = $derived(card.entry.state);
  const choices = $derived(card.choices);
  const current = $derived(inbox.selected === card.entry.id);
  const ready = $derived(current && !call.busy);
  const canApprove = $derived(ready && armed && choices.approve && !discarding);
  const hasChoice = $derived(Object.values(choices).includes(true));

  $effect(() => {
    void [inbox.raised, standing];
    armed = false;
    if (!current) return;
    const timer = setTimeout(() => (armed = true), ARMING_MS);
    return () => clearTimeout(timer);
  });

  const approve = () => call.run(() => inbox.decide(card, "approve", null));
  const discard = (reason: string) => call.run(() => inbox.decide(card, "discard", reason));
  const refresh = () => call.run(() => inbox.refresh(card));
  const settle = (verdict: Verdict) => call.run(() => ipc.settle(card.entry.id, verdict));

  function onkeydown(event: KeyboardEvent) {
    const key = event.repeat || !ready ? null : shortcut(event);
    if (key === "a" && canApprove) void approve();
    if (key === "r" && choices.refresh) void refresh();
    if (key === "d" && choices.discard) {
      // Or the letter would land in the reason.
      event.preventDefault();
      discarding = true;
    }
  }

  /** A held Enter or Space would press a focused button over and over. */
  function ignoreRepeat(event: KeyboardEvent) {
    if (event.repeat && event.key !== "Tab") event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

{#if hasChoice || call.problem || (inbox.tab === "waiting" && inbox.page?.waiting)}
  <footer class="stack">
    <ErrorNote problem={call.problem} />
    {#if discarding && choices.discard}
      <DiscardForm busy={!ready} ondiscard={discard} oncancel={() => (discarding = false)} />
    {:else}
      <div class="line">
        <span class="grow clipped muted mono" title={t("hash-about", { hash: card.hash })}>
          {t("hash", { hash: card.hash.slice(0, 12) })}
        </span>
        {#if choices.discard}
          <button
            class="button"
            disabled={!ready}
            aria-keyshortcuts="d"
            data-testid="discard"
            onclick={() => (discarding = true)}
          >
            {t("discard")}<kbd aria-hidden="true">D</kbd>
          </button>
        {/if}
        {#if choices.refresh}
          <button
            class="button primary"
            disabled={!ready}
            aria-keyshortcuts="r"
            data-testid="refresh"
            onclick={refresh}
          >
            <RefreshCw size={14} />{t("refresh")}<kbd aria-hidden="true">R</kbd>
          </button>
        {/if}
        {#if choices.approve}
          <button
            class="button primary"
            disabled={!canApprove}
            aria-keyshortcuts="a"
            data-testid="approve"
            onclick={approve}
            onkeydown={ignoreRepeat}
          >
            <Check size={15} strokeWidth={2.5} />{t("approve")}<kbd aria-hidden="true">A</kbd>
          </button>
        {/if}
        {#if choices.settle}
          {#each ["failed", "applied"] as const as verdict (verdict)}
            <button
              class="button"
              disabled={!ready || !armed}
              data-testid="settle-{verdict}"
              onclick={() => settle(verdict)}
            >
              {t(`settle-${verdict}`)}
            </button>
          {/each}
        {/if}
        {#if !hasChoice && inbox.page?.waiting}
          <button class="button" aria-keyshortcuts="j" onclick={() => inbox.move(1)}>
            {t("next")}<kbd aria-hidden="true">J</kbd>
          </button>
        {/if}
      </div>
    {/if}
  </footer>
{/if}

<style>
  footer {
    padding: 10px 20px;
    border-top: 1px solid var(--border);
    background: var(--surface-sunken);
  }

  .mono {
    font-size: var(--text-xs);
  }

  .primary {
    transition: opacity 120ms;
  }
</style>
