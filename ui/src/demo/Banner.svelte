<script lang="ts">
  import ArrowRight from "icons/arrow-right";
  import Bot from "icons/bot";
  import RotateCcw from "icons/rotate-ccw";
  import type { Chapter } from "../bindings/Chapter";
  import type { DemoView } from "../bindings/DemoView";
  import type { Launch } from "../bindings/Launch";
  import type { Problem } from "../bindings/Problem";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { retell } from "../lib/said";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  /** The agent often answers an outcome and starts its next step in one breath. */
  const LINES_SHOWN = 2;

  interface Props {
    view: DemoView;
    problem: Problem | null;
    onlaunch: (next: Launch) => void;
  }

  let { view, problem, onlaunch }: Props = $props();

  const guide = $derived(view.tour?.guide);
  const starting = new Call();
  const start = (chapter: Chapter) => starting.run(() => ipc.resetDemo(chapter).then(onlaunch));
</script>

<aside aria-label={t("demo")} data-testid="demo-banner" class={{ guided: view.tour }}>
  <div class="about">
    {#if guide}
      <p class="muted">
        {guide.number ? t("demo-step", { number: guide.number, of: guide.of }) : t("demo")}
      </p>
      <strong class="title" data-testid="demo-step">{retell(guide.title)}</strong>
    {:else}
      <strong>{t("demo")}</strong>
      <p class="muted">{t("demo-about")}</p>
    {/if}
  </div>
  {#if !view.tour}
    <span class="speaker" role="img" aria-label={t("demo-says")} title={t("demo-says")}>
      <Bot size={18} />
    </span>
  {/if}
  <div class="story grow" aria-live="polite">
    {#if guide}
      <p>{retell(guide.shows)}</p>
      {#if guide.refusal}
        <p data-testid="demo-refusal">
          <b class="refused">{t("demo-refused")}</b>
          {retell(guide.refusal)}
        </p>
      {/if}
      <p><strong>{t("demo-try")}</strong> {retell(guide.to_try)}</p>
    {:else}
      {#each view.said.slice(-LINES_SHOWN) as line, index (index)}
        <p class="clipped" title={line}>{line}</p>
      {/each}
    {/if}
  </div>
  <ErrorNote problem={starting.problem ?? problem} />
  <div class="buttons">
    <button
      class="button quiet"
      disabled={starting.busy}
      data-testid="demo-reset"
      onclick={() => start(view.tour ? "store" : "code")}
    >
      <RotateCcw size={13} />{t("demo-reset")}
    </button>
    <button
      class="button quiet"
      disabled={starting.busy}
      data-testid="demo-chapter"
      onclick={() => start(view.tour ? "code" : "store")}
    >
      <ArrowRight size={13} />{t(view.tour ? "demo-to-code" : "demo-to-store")}
    </button>
  </div>
</aside>

<style>
  aside {
    display: flex;
    grid-area: 1 / 1 / 2 / -1;
    align-items: center;
    min-height: 52px;
    padding-right: 14px;
    border-bottom: 1px solid var(--border);
    background: var(--accent-soft);
    font-size: var(--text-sm);
  }

  .guided {
    min-height: 76px;
  }

  .about {
    flex: none;
    width: var(--list-width);
    padding-left: 14px;
  }

  strong,
  b {
    color: var(--accent);
    font-weight: 600;
  }

  .title {
    font-size: var(--text-lg);
  }

  .refused {
    color: var(--danger);
  }

  .speaker {
    display: flex;
    margin-left: 16px;
    color: var(--accent);
  }

  .story {
    padding: 6px 10px;
  }

  .guided .story {
    padding-left: 20px;
  }

  .buttons {
    display: flex;
    flex: none;
  }

  .guided .buttons {
    flex-direction: column;
    align-items: flex-start;
  }
</style>
