<!-- Neither direction is good or bad in itself, so neither has a colour. -->
<script lang="ts">
  import ArrowDown from "icons/arrow-down";
  import ArrowUp from "icons/arrow-up";
  import type { ChangeMove } from "../../bindings/ChangeMove";
  import { t } from "../../lib/i18n";

  let { moved, over = false }: { moved: ChangeMove; over?: boolean } = $props();

  const Icon = $derived(moved.up ? ArrowUp : ArrowDown);
</script>

{#if moved.percent}<span class="aside by">{moved.by}</span>{/if}<span class={["move", { over }]}>
  <Icon size={11} strokeWidth={2.5} />{moved.percent
    ? t("change-percent", { value: moved.percent })
    : moved.by}
</span>

<style>
  .move {
    display: inline-flex;
    align-items: center;
    justify-content: space-between;
    gap: 3px;
    min-width: 70px;
    padding: 1px 8px 1px 6px;
    border-radius: 10px;
    background: var(--surface-hover);
    font-size: var(--text-sm);
    font-weight: 500;
    vertical-align: middle;
  }

  .over {
    background: var(--danger-soft);
    color: var(--danger);
  }

  .by {
    margin-right: 8px;
    vertical-align: middle;
  }

  @container (width < 760px) {
    .by {
      display: none;
    }
  }
</style>
