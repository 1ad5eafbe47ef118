<!-- One request in a batch: what it will do or why it is left out, and then how it went. -->
<script lang="ts">
  import type { BatchItem } from "../bindings/BatchItem";
  import GateTag from "../gates/GateTag.svelte";
  import { t } from "../lib/i18n";
  import { flags, states, verbs } from "../lib/looks";
  import { explainInLine } from "../lib/said";
  import Counts from "../previews/Counts.svelte";
  import FileNotes from "../previews/FileNotes.svelte";
  import FileTitle from "../previews/FileTitle.svelte";
  import type { Outcome } from "./batch.svelte";

  interface Props {
    item: BatchItem;
    out?: boolean;
    outcome?: Outcome;
    /** Its turn did not come. */
    skipped?: boolean;
    onopen?: (id: string) => void;
  }

  let { item, out = false, outcome, skipped = false, onopen }: Props = $props();

  const { entry, gist, left_out } = $derived(item);
  const verb = $derived(verbs[entry.verb]);
</script>

<li data-testid={out ? "batch-left-out" : "batch-item"} data-id={entry.id}>
  <span class="verb tone-{verb.tone}"><verb.icon size={15} /></span>
  <div class="grow">
    <div class="line head">
      <span class="grow selectable">
        {t(`verb-${entry.verb}`)}
        <bdi>{entry.title}</bdi>
        <span class="muted small">{entry.folder ? `${entry.folder} · ` : ""}{entry.agent}</span>
        {#if entry.gate}<GateTag name={entry.gate} />{/if}
      </span>
      {#if gist?.type === "files"}<Counts added={gist.added} removed={gist.removed} />{/if}
      {#if outcome && "state" in outcome}
        {const look = $derived(states[outcome.state])}
        <span class="line toned tone-{look.tone}">
          <look.icon size={13} />{t(`state-${outcome.state}`)}
        </span>
      {:else if skipped}
        <span class="toned tone-neutral">{t("batch-skipped")}</span>
      {/if}
      {#if onopen}
        <button
          class="link small"
          aria-label={t("batch-open-named", { title: entry.title })}
          onclick={() => onopen(entry.id)}
        >
          {t("batch-open")}
        </button>
      {/if}
    </div>
    {#if left_out === "flagged"}
      <p class="line reasons">
        {#each entry.flags as flag (flag)}
          {const Icon = $derived(flags[flag])}
          <span class="line toned tone-warning"><Icon size={13} />{t(`flag-${flag}`)}</span>
        {/each}
      </p>
    {:else if out}
      <p class="toned tone-warning">
        {t(`batch-why-${left_out ?? "draft"}`, { state: t(`state-${entry.state}`) })}
      </p>
    {:else if outcome && "message" in outcome}
      <p class="problem selectable small">{explainInLine(outcome)}</p>
    {:else if gist?.type === "files"}
      {#each gist.files as file, index (index)}
        <div class="small">
          {#if gist.files.length > 1}<FileTitle {file} />{/if}
          <FileNotes {file} />
        </div>
      {/each}
      {#if gist.more}<p class="muted small">{t("batch-more-files", { count: gist.more })}</p>{/if}
    {:else if gist}
      <pre class="mono selectable">{gist.lines.join("\n")}</pre>
      {#if gist.more}<p class="muted small">{t("batch-more-lines", { count: gist.more })}</p>{/if}
    {/if}
  </div>
</li>

<style>
  li {
    display: flex;
    gap: 10px;
    padding: 7px 0;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }

  .verb {
    display: flex;
    padding-top: 2px;
    color: var(--tone);
  }

  .head {
    align-items: baseline;
    gap: 12px;
  }

  bdi {
    margin-right: 4px;
    font-weight: 600;
  }

  .small,
  .toned {
    font-size: var(--text-sm);
  }

  .toned {
    flex: none;
    align-self: center;
    gap: 4px;
    color: var(--tone);
    font-weight: 500;
  }

  .reasons {
    flex-wrap: wrap;
    gap: 0 12px;
  }

  .problem {
    color: var(--danger);
  }

  .problem::first-letter {
    text-transform: uppercase;
  }

  pre {
    margin-top: 4px;
    padding: 5px 8px;
    border-radius: var(--radius-sm);
    background: var(--surface-sunken);
    font-size: var(--text-xs);
    white-space: pre-wrap;
  }
</style>
