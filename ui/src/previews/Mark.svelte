<!-- The name of one hidden character. It is one column wider than the name, as wrapping assumes. -->
<script lang="ts">
  import { t } from "../lib/i18n";

  let { name }: { name: string } = $props();
  const label = $derived(t("preview-hidden-character", { name }));
</script>

<span class="mark" role="img" aria-label={label} title={label} style:width="{name.length + 1}ch">
  <span>{name}</span>
</span>

<style>
  .mark {
    display: inline-block;
    font-family: var(--font-mono);
    line-height: 1;
    text-align: center;
    white-space: pre;
  }

  .mark span {
    padding: 1px 0.5ch;
    border-radius: 3px;
    background: var(--warning-soft);
    box-shadow: inset 0 0 0 1px var(--warning);
    color: var(--warning);
    font-size: 0.85em;
  }
</style>
