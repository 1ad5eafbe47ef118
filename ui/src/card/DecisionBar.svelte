<script lang="ts">
  import Check from "icons/check";
  import History from "icons/history";
  import Info from "icons/info";
  import RefreshCw from "icons/refresh-cw";
  import Undo2 from "icons/undo-2";
  import type { Card } from "../bindings/Card";
  import type { Verdict } from "../bindings/Verdict";
  import type { Draft } from "../edit/draft.svelte";
  import type { InboxState } from "../inbox/inbox.svelte";
  import { ignoreRepeat, useArming } from "../lib/arming.svelte";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { retell } from "../lib/said";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import AlwaysAllow from "../policy/AlwaysAllow.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import DiscardForm from "./DiscardForm.svelte";
  import ReplyForm from "./ReplyForm.svelte";

  /** A card holds still while it is being decided, but for no longer than this. */
  const SLOW_MS = 700;

  interface Props {
    card: Card;
    inbox: InboxState;
    draft: Draft;
    seen: boolean;
    paused: boolean;
    showsTimeline: boolean;
    /** "Always allow this" is open. */
    allowing: boolean;
    onedit: () => void;
    onstaged: (id: string) => void;
  }

  /** A button, and the shortcut that does the same under the same conditions. */
  interface Choice {
    id: string;
    label?: string;
    key?: string;
    icon?: typeof Check;
    primary?: boolean;
    offered: boolean;
    enabled: boolean;
    run: () => unknown;
  }

  let {
    card,
    inbox,
    draft,
    seen,
    paused,
    showsTimeline = $bindable(),
    allowing = $bindable(),
    onedit,
    onstaged,
  }: Props = $props();

  const call = new Call();
  let discarding = $state(false);
  let replying = $state(false);
  const standing = $derived(card.entry.state);
  const allowed = $derived(card.choices);
  const current = $derived(inbox.selected === card.entry.id);
  const asksWhy = $derived(discarding && allowed.discard);
  const asksReply = $derived(replying && allowed.respond);
  const ready = $derived(current && !call.busy && !asksWhy && !asksReply);

  /** Why the card cannot be approved, or is not done, just now. */
  const waitsFor = $derived.by(() => {
    if (card.hold) return `hold-${card.hold}`;
    if (standing === "applying") return "waits-running";
    if (draft.changed) return "edit-unsaved";
    if (allowed.approve && paused) return "waits-paused";
    return allowed.approve && !seen ? "waits-unseen" : null;
  });

  const isArmed = useArming(() => {
    void [inbox.raised, standing, waitsFor];
    return current;
  });

  $effect(() => {
    if (!call.busy || standing !== "staged") return;
    const timer = setInterval(() => inbox.opening.request(), SLOW_MS);
    return () => clearInterval(timer);
  });

  const discard = (reason: string) =>
    call.run(async () => {
      await inbox.decide(card, "discard", reason);
      draft.drop();
    });

  const reply = (message: string) =>
    call.run(async () => onstaged(await ipc.respond(card, message)));

  const undo = async () =>
    onstaged(
      await ipc.undo(card.entry.id).catch((error: unknown) => {
        const cause = retell(ipc.asProblem(error).message);
        throw { code: "undo", message: t("undo-refused", { cause }) };
      }),
    );

  const settling = (verdict: Verdict): Choice => ({
    id: `settle-${verdict}`,
    offered: allowed.settle,
    enabled: ready && isArmed(),
    run: () => call.run(() => ipc.settle(card.entry.id, verdict)),
  });

  const approve: Choice = $derived({
    id: "approve",
    key: "a",
    icon: Check,
    primary: true,
    offered: allowed.approve && !draft.changed,
    enabled: ready && isArmed() && !waitsFor,
    run: () => call.run(() => inbox.decide(card, "approve", null)),
  });

  const choices: Choice[] = $derived([
    {
      id: "undo",
      key: "u",
      icon: Undo2,
      offered: allowed.undo,
      enabled: ready,
      run: () => call.run(undo),
    },
    { id: "edit-drop", offered: draft.changed, enabled: ready, run: () => draft.drop() },
    {
      id: "discard",
      key: "d",
      offered: allowed.discard,
      enabled: ready,
      run: () => (discarding = true),
    },
    {
      id: "dismiss",
      key: "d",
      offered: allowed.dismiss,
      enabled: ready && isArmed(),
      run: () => discard(""),
    },
    {
      id: "respond",
      key: "m",
      primary: !allowed.approve,
      offered: allowed.respond && !draft.changed,
      enabled: ready,
      run: () => (replying = true),
    },
    {
      id: "edit",
      label: draft.changed ? "edit-continue" : "edit",
      key: "e",
      primary: draft.changed,
      offered: allowed.edit || draft.changed,
      enabled: ready,
      run: onedit,
    },
    {
      id: "refresh",
      key: "r",
      icon: RefreshCw,
      primary: true,
      offered: allowed.refresh && !draft.changed,
      enabled: ready,
      run: () => call.run(() => inbox.refresh(card)),
    },
    approve,
    settling("failed"),
    settling("applied"),
  ]);
  const offered = $derived(choices.filter((choice) => choice.offered));
  const isOver = $derived(!card.hold && offered.every(({ id }) => id === "undo"));

  useShortcuts(() =>
    // Discard and Dismiss share a key.
    choices
      .filter(({ id }) => id !== (allowed.dismiss ? "discard" : "dismiss"))
      .map(({ id, label = id, key, offered, enabled, run }) => ({
        id,
        label: t(label),
        group: id.startsWith("edit") || id === "undo" ? "edit" : "decide",
        keys: key ? [key] : undefined,
        enabled: offered && enabled,
        run,
      })),
  );
</script>

<footer class="stack card-bar">
  <!-- The card itself says that it is finding out, and for just as long as that is true. -->
  <ErrorNote problem={call.problem?.code === "finding_out" ? null : call.problem} />
  {#if asksWhy}
    <DiscardForm
      busy={!current || call.busy}
      ondiscard={discard}
      oncancel={() => (discarding = false)}
    />
  {:else if asksReply}
    <ReplyForm busy={!current || call.busy} onreply={reply} oncancel={() => (replying = false)} />
  {:else}
    <div class="line choices">
      <button
        class="button quiet"
        aria-expanded={showsTimeline}
        aria-label={t("timeline")}
        aria-keyshortcuts="t"
        data-testid="timeline-toggle"
        onclick={() => (showsTimeline = !showsTimeline)}
      >
        <History size={14} /><span class="label">{t("timeline")}</span>
      </button>
      <!-- A short command is unseen only until it is first drawn. -->
      {#if waitsFor && (waitsFor !== "waits-unseen" || isArmed())}
        <p class="line grow waits" id="waits" role="status" data-testid="waits">
          <Info size={14} />{t(waitsFor, { name: card.entry.gate ?? "" })}
        </p>
      {:else}
        <span class="grow clipped muted mono" title={t("hash-about", { hash: card.hash })}>
          {t("hash", { hash: card.hash.slice(0, 12) })}
        </span>
      {/if}
      <div class="line buttons">
        {#each offered as { id, label, key, icon: Icon, primary, enabled, run } (id)}
          <button
            class={["button", { primary }]}
            disabled={!enabled}
            aria-keyshortcuts={key}
            aria-describedby={id === "approve" && waitsFor && isArmed() ? "waits" : undefined}
            data-testid={id}
            onclick={run}
            onkeydown={ignoreRepeat}
          >
            {#if Icon}<Icon size={14} strokeWidth={2.25} />{/if}{t(label ?? id)}
            {#if key}<kbd aria-hidden="true">{key.toUpperCase()}</kbd>{/if}
          </button>
        {/each}
        {#if isOver && inbox.tab === "waiting" && inbox.page?.waiting}
          <button class="button" aria-keyshortcuts="j" onclick={() => inbox.move(1)}>
            {t("next")}<kbd aria-hidden="true">J</kbd>
          </button>
        {/if}
      </div>
    </div>
  {/if}
</footer>
{#if allowing}
  <AlwaysAllow
    actionId={card.entry.id}
    approval={approve.offered ? { ...approve, waitsFor } : undefined}
    onclose={() => (allowing = false)}
  />
{/if}

<style>
  .choices,
  .buttons {
    flex-wrap: wrap;
    justify-content: end;
  }

  .choices {
    container-type: inline-size;
  }

  @container (width < 520px) {
    .label {
      display: none;
    }

    .mono {
      visibility: hidden;
    }
  }

  .mono {
    font-size: var(--text-xs);
  }

  .quiet {
    margin: 3px 0 3px -6px;
  }

  .primary {
    transition: opacity 120ms;
  }

  .waits {
    flex-basis: 10em;
    justify-content: end;
    gap: 6px;
    color: var(--warning);
    font-size: var(--text-sm);
    font-weight: 500;
    line-height: 1.25;
  }
</style>
