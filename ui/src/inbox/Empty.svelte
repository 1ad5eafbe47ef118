<script lang="ts">
  import Archive from "icons/archive";
  import Inbox from "icons/inbox";
  import SearchX from "icons/search-x";
  import Unplug from "icons/unplug";
  import { t } from "../lib/i18n";
  import type { InboxState } from "./inbox.svelte";

  interface Props {
    inbox: InboxState;
    /** Some source of requests cannot be heard. */
    down: boolean;
    onsettings: () => void;
  }

  let { inbox, down, onsettings }: Props = $props();

  const blind = $derived(inbox.tab === "waiting" && down);
  const why = $derived(inbox.filtered ? "filtered" : blind ? "down" : inbox.tab);
  const Icon = $derived({ filtered: SearchX, down: Unplug, waiting: Inbox, history: Archive }[why]);
</script>

<div class="empty stack" data-testid="empty">
  <span class={why}><Icon size={26} strokeWidth={1.6} /></span>
  <h1>{t(`empty-${why}`)}</h1>
  <p class="muted">{t(`empty-${why}-lead`)}</p>
  {#if why === "filtered"}
    <button class="button" onclick={() => inbox.clearFilter()}>{t("filter-clear")}</button>
  {:else if why === "down"}
    <button class="button" onclick={onsettings}>{t("empty-open-settings")}</button>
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

  .down {
    background: var(--danger-soft);
    color: var(--danger);
  }

  h1 {
    margin-bottom: -6px;
    font-size: var(--text-lg);
    font-weight: 600;
  }
</style>
