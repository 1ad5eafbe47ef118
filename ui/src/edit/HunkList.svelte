<script lang="ts">
  import { onMount } from "svelte";
  import type { Card } from "../bindings/Card";
  import type { EditableHunk } from "../bindings/EditableHunk";
  import type { HunkExcerpt } from "../bindings/HunkExcerpt";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import Counts from "../previews/Counts.svelte";
  import Revealed from "../previews/Revealed.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import type { Draft } from "./draft.svelte";

  interface Props {
    card: Card;
    draft: Draft;
    file: number;
    total: number;
    locked: boolean;
  }

  let { card, draft, file, total, locked }: Props = $props();

  const call = new Call();
  let hunks = $state.raw<EditableHunk[]>([]);

  const more = () =>
    call.run(async () => (hunks = [...hunks, ...(await ipc.editHunks(card, file, hunks.length))]));

  onMount(() => void more());
</script>

{#snippet side(excerpt: HunkExcerpt, change: "removed" | "added")}
  {#each excerpt.lines as pieces, offset (offset)}
    <div class="row mono {change}">
      <span class="number muted">{excerpt.first_line + offset}</span>
      <span class="sign">{change === "added" ? "+" : "−"}</span>
      <span class="grow selectable"><Revealed {pieces} /></span>
    </div>
  {/each}
  {#if excerpt.count > excerpt.lines.length}
    <p class="rest muted {change}">
      {t("edit-more-lines", { count: excerpt.count - excerpt.lines.length })}
    </p>
  {/if}
{/snippet}

<div class="hunks stack">
  {#each hunks as { index, removed, added } (index)}
    {const ticked = $derived(!draft.leftOutHunks(file).includes(index))}
    <div class={["hunk", { leftOut: !ticked }]}>
      <label class="line">
        <input
          type="checkbox"
          checked={ticked}
          disabled={locked}
          data-testid="edit-hunk"
          data-hunk={index}
          onchange={() => draft.tickHunk(file, index, !ticked)}
        />
        <span>{t("edit-hunk", { line: removed.first_line })}</span>
        <Counts added={added.count} removed={removed.count} />
        {#if !ticked}<span class="standing">{t("edit-left-out")}</span>{/if}
      </label>
      {@render side(removed, "removed")}
      {@render side(added, "added")}
    </div>
  {/each}
  <ErrorNote problem={call.problem} />
  {#if total === 0}
    <p class="muted">{t("edit-no-hunks")}</p>
  {:else if hunks.length > 0 && hunks.length < total}
    <button class="button" onclick={more}>{t("edit-more", { count: total - hunks.length })}</button>
  {/if}
</div>

<style>
  .hunks {
    position: relative;
    padding: 12px 16px;
    overflow-y: auto;
    font-size: var(--text-sm);
  }

  .hunk {
    flex: none;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  label {
    padding: 6px 10px;
    background: var(--surface-sunken);
    font-weight: 500;
  }

  input {
    accent-color: var(--accent);
  }

  .standing {
    margin-left: auto;
    color: var(--accent);
    font-size: var(--text-xs);
    font-weight: 600;
  }

  .row {
    display: flex;
    line-height: 20px;
  }

  .number {
    min-width: 44px;
    text-align: right;
  }

  .sign {
    width: 24px;
    text-align: center;
  }

  .rest {
    padding: 2px 0 2px 68px;
  }

  .added {
    background: var(--diff-add-bg);
  }

  .removed {
    background: var(--diff-remove-bg);
  }

  .leftOut :is(.added, .removed) {
    background: none;
  }

  .leftOut .added {
    color: var(--text-muted);
  }

  .leftOut .added .grow {
    text-decoration: line-through;
  }

  .leftOut .sign {
    visibility: hidden;
  }

  button {
    align-self: start;
  }
</style>
