<script lang="ts">
  import type { GateView } from "../bindings/GateView";
  import LockButton from "../gates/LockButton.svelte";
  import { t } from "../lib/i18n";
  import { later } from "../lib/later.svelte";
  import { states } from "../lib/looks";
  import type { InboxState } from "./inbox.svelte";

  let { inbox, url, gates }: { inbox: InboxState; url: string; gates: GateView[] } = $props();

  const last = $derived(inbox.lastDecided);
</script>

<footer class="muted">
  <div role="status">
    {#if last}
      {const look = $derived(states[last.state])}
      <p class="line last tone-{look.tone}">
        <look.icon size={14} />
        <span class="grow clipped">
          {t("last-decided", { state: t(`state-${last.state}`), title: last.title })}
        </span>
        <button class="link" onclick={() => inbox.select(last.id)}>{t("last-show")}</button>
      </p>
    {/if}
  </div>
  <p class="line foot">
    <span class="grow clipped selectable" title={t("gate-url")}>{url}</span>
    <LockButton {gates} />
    {#if later.parts}<later.parts.Help {inbox} />{/if}
  </p>
</footer>

<style>
  footer {
    font-size: var(--text-sm);
  }

  p {
    height: 32px;
    padding: 0 14px;
    border-top: 1px solid var(--border);
  }

  .last {
    color: var(--tone);
  }

  .foot {
    gap: 0;
    padding-right: 8px;
  }
</style>
