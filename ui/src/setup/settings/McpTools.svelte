<!-- A server's tools, and what becomes of a call of each. -->
<script lang="ts">
  import type { McpTool } from "../../bindings/McpTool";
  import { t } from "../../lib/i18n";

  const TONES = { read_only: "good", gated: "neutral", changed: "warning", new: "warning" };

  let { tools }: { tools: McpTool[] } = $props();

  const reads = $derived(tools.filter(({ standing }) => standing === "read_only").length);
</script>

<details>
  <summary class="muted" data-testid="mcp-tools">
    {t("mcp-tools", { count: tools.length, reads, gated: tools.length - reads })}
  </summary>
  <ul>
    {#each tools as { name, description, standing } (name)}
      <li data-testid="mcp-tool" data-name={name}>
        <span class="mono selectable">{name}</span>
        <bdi class="muted clipped" title={description}>{description}</bdi>
        <span class="tag tone-{TONES[standing]}">{t(`mcp-tool-${standing}`)}</span>
      </li>
    {/each}
  </ul>
</details>

<style>
  details {
    font-size: var(--text-sm);
  }

  summary {
    width: fit-content;
    cursor: pointer;
  }

  ul {
    display: grid;
    gap: 5px;
    margin-top: 8px;
    padding: 0 4px 0 0;
  }

  li {
    display: grid;
    grid-template-columns: 200px minmax(0, 1fr) auto;
    align-items: center;
    gap: 10px;
  }
</style>
