<!-- An order as a receipt, and where it leaves today's cap. -->
<script lang="ts">
  import type { ChangeCap } from "../../bindings/ChangeCap";
  import type { ChangeOrder } from "../../bindings/ChangeOrder";
  import { t } from "../../lib/i18n";
  import Revealed from "../Revealed.svelte";
  import Meter from "./Meter.svelte";

  let { order, cap }: { order: ChangeOrder; cap: ChangeCap | null } = $props();
</script>

{#snippet unit()}<span class="unit"><Revealed pieces={order.currency} /></span>{/snippet}

<div class="order">
  <div class="panel receipt">
    <table class="selectable" aria-label={t("change-order")} data-testid="order">
      <thead>
        <tr>
          <th>{t("change-target")}</th>
          <th class="figure">{t("change-quantity")}</th>
          <th class="figure">{t("change-unit-price")}</th>
          <th class="figure">{t("change-amount")}</th>
        </tr>
      </thead>
      <tbody>
        {#each order.lines as line, index (index)}
          <tr data-testid="order-line">
            <th scope="row">
              <span class="title"><Revealed pieces={line.title ?? line.id} /></span>
              {#if line.title}<p class="aside mono"><Revealed pieces={line.id} /></p>{/if}
            </th>
            <td class="figure"><Revealed pieces={line.quantity} /></td>
            <td class="figure muted"><Revealed pieces={line.unit_price} /></td>
            <td class="figure">
              <Revealed pieces={line.total} />{#if line.currency}<span class="unit">
                  <Revealed pieces={line.currency} />
                </span>{/if}
            </td>
          </tr>
        {/each}
      </tbody>
      <tfoot>
        {#each ["subtotal", "tax", "shipping"] as const as name (name)}
          {#if order[name]}
            <tr data-testid="order-{name}">
              <th scope="row" colspan="3" class="muted">{t(`change-${name}`)}</th>
              <td class="figure"><Revealed pieces={order[name]} /></td>
            </tr>
          {/if}
        {/each}
        <tr data-testid="order-total">
          <th scope="row" colspan="2"><span class="title">{t("change-order-total")}</span></th>
          <td colspan="2" class="figure large">
            <Revealed pieces={order.total} />{@render unit()}
          </td>
        </tr>
      </tfoot>
    </table>
  </div>
  {#if cap}
    <div class="panel cap selectable" data-testid="cap">
      <h2>{t("change-cap")}</h2>
      <p class={["large", cap.nearness]}>{cap.left}{@render unit()}</p>
      <p class="muted">{t("change-cap-left", { nearness: cap.nearness })}</p>
      <Meter percent={cap.with_order_percent} earlier={cap.spent_percent} nearness={cap.nearness} />
      <dl>
        {#each Object.entries( { spent: cap.spent, order: cap.order, whole: cap.cap } ) as [name, amount] (name)}
          <dt class="muted">{t(`change-cap-${name}`)}</dt>
          <dd class="figure">{amount}</dd>
        {/each}
      </dl>
    </div>
  {/if}
</div>

<style>
  .order {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 12px;
  }

  .receipt {
    flex: 4 1 300px;
    max-width: 680px;
    padding: 4px 6px;
  }

  .title {
    font-weight: 500;
  }

  tbody tr > * {
    border-bottom: 1px solid var(--border);
  }

  .receipt tfoot tr > * {
    padding-block: 2px;
  }

  .receipt tfoot tr:first-child > * {
    padding-top: 8px;
  }

  .cap {
    flex: 1 1 170px;
    padding: 10px 14px 12px;
  }

  .over {
    color: var(--danger);
  }

  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 2px 12px;
    margin-top: 10px;
    font-size: var(--text-sm);
  }
</style>
