<!-- What holds for the whole app, above every screen of a running gate. -->
<script lang="ts">
  import BellOff from "icons/bell-off";
  import CirclePause from "icons/circle-pause";
  import FileExclamationPoint from "icons/file-exclamation-point";
  import KeyRound from "icons/key-round";
  import type { Setup } from "../bindings/Setup";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { setup }: { setup: Setup } = $props();

  const pausing = new Call();
  const toggle = () => pausing.run(() => ipc.setPaused(!setup.paused));

  useShortcuts(() => [
    { id: "pause", label: t(setup.paused ? "pause-end" : "pause"), group: "app", run: toggle },
  ]);
</script>

{#snippet notice(id: string, Icon: typeof BellOff)}
  <div class="banner line notice tone-warning" data-testid={id}>
    <Icon size={18} />
    <p class="grow"><strong>{t(id)}</strong> {t(`${id}-lead`)}</p>
  </div>
{/snippet}

<section aria-label={t("banners")} aria-live="polite">
  {#if setup.paused}
    <div class="banner line paused" data-testid="paused">
      <CirclePause size={18} />
      <p class="grow"><strong>{t("paused")}</strong> {t("paused-lead")}</p>
      <button class="button" data-testid="resume" onclick={toggle}>{t("pause-end")}</button>
    </div>
  {/if}
  {#if setup.file_problem}
    <div class="banner line problem" data-testid="settings-file-problem">
      <FileExclamationPoint size={18} />
      <div class="grow">
        <p><strong>{t("settings-file-broken")}</strong> {t("settings-file-broken-lead")}</p>
        <p class="cause mono selectable">{setup.file_problem}</p>
      </div>
    </div>
  {/if}
  {#if setup.unreviewed}{@render notice("unreviewed", KeyRound)}{/if}
  {#if setup.unnotified}{@render notice("unnotified", BellOff)}{/if}
  <ErrorNote problem={pausing.problem} />
</section>

<style>
  .banner {
    gap: 10px;
    padding: 8px 14px;
  }

  strong {
    margin-right: 4px;
    font-weight: 600;
  }

  .paused {
    background: #f0c869;
    color: #2b2005;
  }

  .paused .button {
    height: 28px;
    border-color: transparent;
    background: #2b2005;
    color: #fff;
    outline-color: #2b2005;
  }

  .paused .button:hover:enabled {
    background: #4d3a0c;
  }

  .notice {
    border-bottom: 1px solid var(--border);
    background: var(--tone-soft);
  }

  .problem {
    border-bottom: 1px solid var(--border);
    background: var(--danger-soft);
  }

  .problem :global(svg) {
    color: var(--danger);
  }

  .cause {
    display: -webkit-box;
    overflow: hidden;
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }
</style>
