<script lang="ts">
  import { locale, t } from "../lib/i18n";

  let { added, removed }: { added: number; removed: number } = $props();
  const label = $derived(t("preview-counts", { added, removed }));
</script>

{#if added + removed > 0}
  <span class="counts mono" role="img" aria-label={label} title={label}>
    {#if added > 0}<span class="added">+{added.toLocaleString(locale)}</span>{/if}
    {#if removed > 0}<span class="removed">−{removed.toLocaleString(locale)}</span>{/if}
  </span>
{/if}

<style>
  .counts {
    display: inline-flex;
    flex: none;
    gap: 6px;
    font-size: var(--text-sm);
  }

  .added {
    color: var(--diff-add);
  }

  .removed {
    color: var(--diff-remove);
  }
</style>
