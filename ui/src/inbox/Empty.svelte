<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import Inbox from "@lucide/svelte/icons/inbox";
  import type { Tab } from "../bindings/Tab";
  import { t } from "../lib/i18n";

  let { tab, onsettings }: { tab: Tab; onsettings: () => void } = $props();

  const Icon = $derived(tab === "waiting" ? Inbox : Archive);
</script>

<div class="empty stack" data-testid="empty">
  <span><Icon size={26} strokeWidth={1.6} /></span>
  <h1>{t(`empty-${tab}`)}</h1>
  <p class="muted">{t(`empty-${tab}-lead`)}</p>
  {#if tab === "waiting"}
    <button class="button" onclick={onsettings}>{t("empty-add-agent")}</button>
  {/if}
</div>

<style>
  .empty {
    align-items: center;
    max-width: 340px;
    margin: auto;
    text-align: center;
  }

  span {
    display: flex;
    padding: 15px;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
  }

  h1 {
    margin-bottom: -6px;
    font-size: var(--text-lg);
    font-weight: 600;
  }
</style>
