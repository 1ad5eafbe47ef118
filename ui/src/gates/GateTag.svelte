<!-- Which server a request is from. No agent's text is ever drawn like this. -->
<script lang="ts">
  import Server from "icons/server";
  import { t } from "../lib/i18n";

  let { name }: { name: string } = $props();
</script>

<span class="gate" title={t("gate-from", { name })} data-testid="gate-tag">
  <Server size={11} /><bdi class="clipped">{name}</bdi>
</span>

<style>
  .gate {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    max-width: var(--tag-width, 14ch);
    padding: 0 6px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-sm);
    color: var(--text);
    font-size: var(--text-xs);
    font-weight: 500;
    line-height: 16px;
  }

  .gate :global(svg) {
    flex: none;
  }
</style>
