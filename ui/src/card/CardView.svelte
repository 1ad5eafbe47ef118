<!-- One action. It is made anew for each id and hash, so no state carries over to another. -->
<script lang="ts" module>
  /** It stays open from card to card. */
  let showsTimeline = $state(false);
</script>

<script lang="ts">
  import Archive from "icons/archive";
  import ShieldX from "icons/shield-x";
  import { untrack } from "svelte";
  import type { Card } from "../bindings/Card";
  import { Draft } from "../edit/draft.svelte";
  import EditView from "../edit/EditView.svelte";
  import type { InboxState } from "../inbox/inbox.svelte";
  import { t } from "../lib/i18n";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import ChangeView from "../previews/change/ChangeView.svelte";
  import PreviewView from "../previews/PreviewView.svelte";
  import Revealed from "../previews/Revealed.svelte";
  import Callout from "../widgets/Callout.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Approvals from "./Approvals.svelte";
  import DecisionBar from "./DecisionBar.svelte";
  import FlaggedText from "./FlaggedText.svelte";
  import Heading from "./Heading.svelte";
  import Outcome from "./Outcome.svelte";
  import Timeline from "./Timeline.svelte";
  import Warnings from "./Warnings.svelte";
  import Why from "./Why.svelte";
  import WorkspaceOffer from "./WorkspaceOffer.svelte";

  let {
    card,
    inbox,
    paused = false,
  }: { card: Card; inbox: InboxState; paused: boolean } = $props();

  const id = untrack(() => card.entry.id);
  const draft = new Draft(id);
  const preview = $derived(card.preview);
  const editing = $derived(draft.open && preview !== null);
  const inPlace = $derived(preview?.body.type === "change" && preview.body.cells.length > 0);
  let seen = $state<boolean>();
  let askedToEdit = $state(false);
  let allowing = $state(false);
  const canAllow = $derived(card.choices.always_allow && !editing && !draft.changed);

  const onopen = (other: string) => inbox.select(other);
  const onedit = () => (draft.open = askedToEdit = true);

  /** Turns to an edit or an undo of this action, unless the operator has moved on. */
  function onstaged(staged: string) {
    if (inbox.selected === id) inbox.select(staged);
  }

  useShortcuts(() => [
    {
      id: "timeline",
      label: t("timeline-toggle"),
      group: "preview",
      keys: ["t"],
      enabled: !editing,
      run: () => (showsTimeline = !showsTimeline),
    },
  ]);
</script>

<article aria-labelledby="headline" data-testid="card" data-id={id} data-state={card.entry.state}>
  <div class="summary stack">
    <Heading {card} {onopen} />
    {#if card.entry.state === "staged"}
      <Warnings {card} {onopen} />
      <WorkspaceOffer offer={card.workspace_offer} />
    {:else}
      <Outcome {card} {onopen} />
    {/if}
    {#if card.flagged.length}
      <FlaggedText quotes={card.flagged} waiting={card.entry.state === "staged"} />
    {/if}
    {#if card.tally}
      <Approvals tally={card.tally} waiting={card.entry.state === "staged"} />
    {/if}
    {#if card.why}
      <Why
        {id}
        why={card.why}
        purged={card.purged}
        onallow={canAllow ? () => (allowing = true) : undefined}
      />
    {/if}
    {#if card.preview_problem?.code === "tampered"}
      <Callout tone="danger" icon={ShieldX} role="alert" data-testid="mismatch">
        <p><strong>{t("mismatch")}</strong> {t("mismatch-about")}</p>
        <p class="selectable">{card.preview_problem.message}</p>
      </Callout>
    {:else}
      <ErrorNote problem={card.preview_problem} />
    {/if}
  </div>
  {#if !editing || inPlace}
    <div class="preview">
      {#if preview?.body.type === "change"}
        <ChangeView {card} {preview} change={preview.body} {draft} focus={askedToEdit} />
      {:else if preview}
        <PreviewView actionId={id} {preview} bind:seen />
      {:else if card.purged}
        <div class="purged muted" data-testid="purged">
          <Archive size={22} />
          <p>{t("purged")}</p>
        </div>
      {/if}
    </div>
  {/if}
  {#if editing}
    <EditView {card} {draft} {inPlace} focus={askedToEdit} {onstaged} />
  {:else}
    {#if card.note?.length}
      <aside aria-labelledby="claim" data-testid="note">
        <h2 id="claim" class="muted">
          {t(card.edit ? "note-label-edited" : "note-label", { agent: card.entry.agent })}
        </h2>
        <!-- A long note scrolls, and the keyboard has to be able to reach it. -->
        <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
        <blockquote class="selectable" tabindex="0"><Revealed pieces={card.note} /></blockquote>
      </aside>
    {/if}
    {#if showsTimeline}<Timeline {card} {onopen} />{/if}
    <DecisionBar
      {card}
      {inbox}
      {draft}
      {paused}
      seen={seen === true || preview?.body.type === "change"}
      {onedit}
      {onstaged}
      bind:showsTimeline
      bind:allowing
    />
  {/if}
</article>

<style>
  article {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .summary {
    flex: none;
    gap: 8px;
    max-height: 52%;
    padding: 16px 16px 14px;
    overflow-y: auto;
    border-bottom: 1px solid var(--border);
  }

  .preview {
    flex: 1;
    min-height: 0;
  }

  .purged {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 8px;
    max-width: 44ch;
    height: 100%;
    margin: auto;
    text-align: center;
  }

  article :global(.card-bar) {
    gap: 8px;
    padding: 10px 16px;
    border-top: 1px solid var(--border);
    background: var(--surface-sunken);
  }

  aside {
    padding: 10px 16px;
    border-top: 1px solid var(--border);
  }

  h2 {
    margin-bottom: 4px;
    font-size: var(--text-sm);
    font-weight: 500;
  }

  blockquote {
    max-height: 12vh;
    padding-left: 10px;
    overflow-y: auto;
    border-left: 2px solid var(--border-strong);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
