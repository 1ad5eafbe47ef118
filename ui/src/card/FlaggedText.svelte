<!-- What the agent had read before it staged this, where a detector flagged it. -->
<script lang="ts">
  import type { FlaggedQuote } from "../bindings/FlaggedQuote";
  import { t } from "../lib/i18n";
  import { flags } from "../lib/looks";
  import { ago } from "../lib/time";
  import Revealed from "../previews/Revealed.svelte";
  import Callout from "../widgets/Callout.svelte";

  /** `waiting` is false once it is decided, when the quotes are only a record. */
  let { quotes, waiting }: { quotes: FlaggedQuote[]; waiting: boolean } = $props();

  let expanded = $state(false);
  const atFirst = $derived(waiting ? 1 : 0);
  const shown = $derived(expanded ? quotes : quotes.slice(0, atFirst));
</script>

<Callout tone="warning" icon={flags.flagged_text} data-testid="flagged-text">
  <p>
    <strong>{t("flagged-lead")}</strong>
    {#if waiting}{t("flag-flagged_text-about")}{/if}
    {#if quotes.length > atFirst}
      <button class="link" aria-expanded={expanded} onclick={() => (expanded = !expanded)}>
        {expanded ? t("flags-less") : t("flagged-all", { count: quotes.length })}
      </button>
    {/if}
  </p>
  {#each shown as quote, index (index)}
    <figure data-testid="flagged-quote">
      <blockquote class="selectable"><Revealed pieces={quote.text} /></blockquote>
      <figcaption>
        <strong>{quote.families.map((family) => t(`family-${family}`)).join(" · ")}</strong>
        <span class="muted">
          {t(quote.other_session ? "flagged-source-elsewhere" : "flagged-source", {
            source: quote.source,
            when: ago(quote.read_at),
          })}
        </span>
      </figcaption>
    </figure>
  {/each}
</Callout>

<style>
  figure {
    margin: 7px 0 2px;
    padding: 6px 10px;
    border-left: 3px solid var(--tone);
    border-radius: 0 var(--radius) var(--radius) 0;
    background: var(--surface);
  }

  blockquote {
    margin: 0;
  }

  figcaption {
    display: flex;
    flex-wrap: wrap;
    gap: 0 10px;
    margin-top: 3px;
    font-size: var(--text-sm);
  }
</style>
