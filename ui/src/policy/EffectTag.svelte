<script lang="ts">
  import ArrowRight from "icons/arrow-right";
  import Ban from "icons/ban";
  import Check from "icons/check";
  import Hand from "icons/hand";
  import type { Effect } from "../bindings/Effect";
  import { t } from "../lib/i18n";

  const LOOKS = {
    deny: { icon: Ban, tone: "danger" },
    require_approval: { icon: Hand, tone: "warning" },
    pass: { icon: ArrowRight, tone: "neutral" },
    allow: { icon: Check, tone: "good" },
  };

  let { effect }: { effect: Effect } = $props();

  const look = $derived(LOOKS[effect]);
</script>

<span class="rules-tag tone-{look.tone}" title={t(`rules-effect-${effect}-about`)}>
  <look.icon size={12} strokeWidth={2.4} />{t(`rules-effect-${effect}`)}
</span>

<style>
  span {
    justify-content: center;
    min-width: 80px;
  }
</style>
