<!-- One value of a table: as it is, or what it was and what it becomes. -->
<script lang="ts">
  import type { Piece } from "../bindings/Piece";
  import type { TableValue } from "../bindings/TableValue";
  import { t } from "../lib/i18n";
  import Revealed from "./Revealed.svelte";

  let { value }: { value: TableValue } = $props();
</script>

{#snippet text(pieces: Piece[])}
  {#if pieces.length > 0}
    <Revealed {pieces} />
  {:else if value.change === "changed"}
    <i>{t("preview-table-empty")}</i>
  {/if}
{/snippet}

{#if value.change === "same"}
  <Revealed pieces={value.after ?? []} />
{:else}
  {#if value.before}<del>{@render text(value.before)}</del>{/if}
  {#if value.change === "changed"}<span role="img" aria-label={t("preview-becomes")}>→</span>{/if}
  {#if value.after}<ins>{@render text(value.after)}</ins>{/if}
{/if}

<style>
  del,
  ins {
    padding-block: 1px;
    border-radius: 2px;
    /* A line through a number would hide its decimal mark. */
    text-decoration: none;
  }

  del {
    background: var(--diff-remove-strong);
  }

  ins {
    background: var(--diff-add-strong);
  }

  i {
    font-family: var(--font-ui);
  }
</style>
