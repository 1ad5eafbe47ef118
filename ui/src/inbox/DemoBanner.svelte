<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import RotateCcw from "@lucide/svelte/icons/rotate-ccw";
  import { onMount } from "svelte";
  import type { Launch } from "../bindings/Launch";
  import { Call, Reload } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  /** The agent often answers an outcome and starts its next step in one breath. */
  const LINES_SHOWN = 2;

  let { onlaunch }: { onlaunch: (next: Launch) => void } = $props();

  let story = $state.raw<string[]>([]);
  const reading = new Reload(async () => void (story = await ipc.demoStory()));
  const resetting = new Call();

  onMount(() => {
    void reading.request();
    return ipc.onEvent((event) => {
      if (event.type === "demo_spoke") void reading.request();
    });
  });
</script>

<aside aria-label={t("demo")} data-testid="demo-banner">
  <div class="about">
    <strong>{t("demo")}</strong>
    <p class="muted">{t("demo-about")}</p>
  </div>
  <span class="speaker" role="img" aria-label={t("demo-says")} title={t("demo-says")}>
    <Bot size={18} />
  </span>
  <div class="story grow" aria-live="polite">
    {#each story.slice(-LINES_SHOWN) as line, index (index)}
      <p class="clipped" title={line}>{line}</p>
    {/each}
  </div>
  <ErrorNote problem={resetting.problem ?? reading.problem} />
  <button
    class="button quiet"
    disabled={resetting.busy}
    data-testid="demo-reset"
    onclick={() => resetting.run(() => ipc.resetDemo().then(onlaunch))}
  >
    <RotateCcw size={13} />{t("demo-reset")}
  </button>
</aside>

<style>
  aside {
    display: flex;
    grid-column: 1 / -1;
    align-items: center;
    height: 52px;
    padding-right: 14px;
    border-bottom: 1px solid var(--border);
    background: var(--accent-soft);
    font-size: var(--text-sm);
  }

  .about {
    flex: none;
    width: var(--list-width);
    padding-left: 14px;
  }

  strong {
    color: var(--accent);
    font-weight: 600;
  }

  .speaker {
    display: flex;
    margin-left: 16px;
    color: var(--accent);
  }

  .story {
    padding: 0 10px;
  }
</style>
