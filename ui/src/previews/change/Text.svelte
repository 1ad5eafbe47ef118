<!-- A value exactly as it is spelt, with the words that differ marked. -->
<script lang="ts">
  import type { ChangeValue } from "../../bindings/ChangeValue";
  import { t } from "../../lib/i18n";
  import Mark from "../Mark.svelte";

  let { value }: { value: ChangeValue | null } = $props();
</script>

{#if !value?.spans.length}
  <i class="muted">{t(value ? "change-empty" : "change-none")}</i>
{:else}
  <span class="revealed">
    {#each value.spans as { text, hidden, changed }, index (index)}{#if hidden}<Mark
          name={text}
        />{:else if changed}<mark>{text}</mark>{:else}{text}{/if}{/each}
  </span>{#if value.more > 0}…
    <span class="tag tone-warning">{t("change-more-characters", { count: value.more })}</span>
  {/if}
{/if}

<style>
  .revealed {
    white-space: break-spaces;
    overflow-wrap: anywhere;
    unicode-bidi: isolate;
  }

  mark {
    border-radius: 2px;
    background: var(--marked, none);
    color: inherit;
  }
</style>
