<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import Inbox from "@lucide/svelte/icons/inbox";
  import SearchX from "@lucide/svelte/icons/search-x";
  import { t } from "../lib/i18n";
  import type { InboxState } from "./inbox.svelte";

  let { inbox, onsettings }: { inbox: InboxState; onsettings: () => void } = $props();

  const why = $derived(inbox.filtered ? "filtered" : inbox.tab);
  const Icon = $derived({ filtered: SearchX, waiting: Inbox, history: Archive }[why]);
</script>

<div class="empty stack" data-testid="empty">
  <span><Icon size={26} strokeWidth={1.6} /></span>
  <h1>{t(`empty-${why}`)}</h1>
  <p class="muted">{t(`empty-${why}-lead`)}</p>
  {#if why === "filtered"}
    <button class="button" onclick={() => inbox.clearFilter()}>{t("filter-clear")}</button>
  {:else if why === "waiting"}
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
