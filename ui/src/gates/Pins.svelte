<!-- What pairing ties this desktop to. -->
<script lang="ts">
  import { t } from "../lib/i18n";

  let { pins }: { pins: { url: string; key: string; operator: string } } = $props();
</script>

<dl class="selectable" data-testid="gate-pins">
  {#each ["url", "key", "operator"] as const as pin (pin)}
    <dt class="muted">{t(`gate-pin-${pin}`)}</dt>
    <dd class={{ mono: pin !== "operator" }}>{pins[pin]}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 2px 14px;
    margin: 0;
    font-size: var(--text-sm);
  }

  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
