<!-- What an MCP server says of the tool that is called. Nothing proves it. -->
<script lang="ts">
  import type { AboutTool } from "../bindings/AboutTool";
  import { t } from "../lib/i18n";
  import Pane from "./Pane.svelte";
  import Revealed from "./Revealed.svelte";

  let { tool }: { tool: AboutTool } = $props();
</script>

<Pane
  label={t("preview-tool")}
  style="flex: none; max-height: 30%; border-bottom: 1px solid var(--border)"
  data-testid="about-tool"
>
  <p>
    <b class="caption">{t("preview-tool-says")}</b>
    {#if tool.read_only}
      <span class="tag tone-neutral">{t("preview-tool-read-only")}</span>
    {:else if tool.destructive}
      <span class="tag tone-warning">{t("preview-tool-destructive")}</span>
    {/if}
  </p>
  <p class="words selectable">
    {#if tool.description.length > 0}
      <Revealed pieces={tool.description} />
    {:else}
      {t("preview-tool-silent")}
    {/if}
  </p>
</Pane>

<style>
  .words {
    margin-top: 4px;
    overflow-wrap: anywhere;
  }
</style>
