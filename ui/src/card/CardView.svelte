<!-- One action. It is made anew for each id and hash, so no state carries over to another. -->
<script lang="ts">
  import type { Card } from "../bindings/Card";
  import type { InboxState } from "../inbox/inbox.svelte";
  import { t } from "../lib/i18n";
  import PreviewView from "../previews/PreviewView.svelte";
  import Revealed from "../previews/Revealed.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import DecisionBar from "./DecisionBar.svelte";
  import Heading from "./Heading.svelte";
  import Outcome from "./Outcome.svelte";
  import Warnings from "./Warnings.svelte";

  let { card, inbox }: { card: Card; inbox: InboxState } = $props();

  const id = $derived(card.entry.id);
  const preview = $derived(card.preview);
  const onopen = (other: string) => inbox.select(other);
</script>

<article aria-labelledby="headline" data-testid="card" data-id={id} data-state={card.entry.state}>
  <div class="summary stack">
    <Heading {card} />
    {#if card.entry.state === "staged"}
      <Warnings {card} {onopen} />
    {:else}
      <Outcome {card} {onopen} />
    {/if}
    <ErrorNote problem={card.preview_problem} />
  </div>
  <div class="preview">
    {#if preview}<PreviewView actionId={id} {preview} />{/if}
  </div>
  {#if card.note?.length}
    <aside aria-labelledby="claim" data-testid="note">
      <h2 id="claim" class="muted">{t("note-label", { agent: card.entry.agent })}</h2>
      <!-- A long note scrolls, and the keyboard has to be able to reach it. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <blockquote class="selectable" tabindex="0"><Revealed pieces={card.note} /></blockquote>
    </aside>
  {/if}
  <DecisionBar {card} {inbox} />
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
    max-height: 45%;
    padding: 16px 20px 14px;
    overflow-y: auto;
    border-bottom: 1px solid var(--border);
  }

  .preview {
    flex: 1;
    min-height: 0;
  }

  aside {
    padding: 10px 20px;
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
