<!-- How much goes back, and to where. -->
<script lang="ts">
  import ArrowRight from "icons/arrow-right";
  import Check from "icons/check";
  import TriangleAlert from "icons/triangle-alert";
  import type { ChangeRefund } from "../../bindings/ChangeRefund";
  import { t } from "../../lib/i18n";
  import Revealed from "../Revealed.svelte";

  let { refund }: { refund: ChangeRefund } = $props();
</script>

<div class="panel refund selectable" data-testid="refund">
  <div>
    <h2>{t("change-refund")}</h2>
    <p class="large">
      <Revealed pieces={refund.amount} /><span class="unit">
        <Revealed pieces={refund.currency} />
      </span>
    </p>
  </div>
  <span class="muted arrow"><ArrowRight size={18} /></span>
  <div class="grow">
    <h2>{t("change-refund-to")}</h2>
    {#if refund.to}
      <p class="mono to"><Revealed pieces={refund.to} /></p>
    {:else}
      <p class="muted">{t("change-refund-unnamed")}</p>
    {/if}
    {#if refund.original_payment}
      <p class="remark tone-good"><Check size={13} />{t("change-refund-original")}</p>
    {:else if refund.original_payment === false}
      <p class="remark tone-danger">
        <TriangleAlert size={13} /><b>{t("change-refund-elsewhere")}</b>
      </p>
    {/if}
  </div>
</div>

<style>
  .refund {
    display: flex;
    gap: 24px;
    padding: 12px 16px 14px;
  }

  .arrow {
    margin-top: 31px;
  }

  .to {
    font-size: var(--text-lg);
    line-height: 32px;
  }
</style>
