<!-- Opens the rules screen, which with its editor and charts is loaded when it is first needed. -->
<script lang="ts">
  import Scale from "icons/scale";
  import type { Setup } from "../bindings/Setup";
  import { t } from "../lib/i18n";
  import { useShortcuts } from "../lib/shortcuts.svelte";

  let { setup, open = $bindable() }: { setup: Setup; open: boolean } = $props();

  const show = () => (open = true);

  useShortcuts(() => [
    { id: "rules", label: t("rules-open"), group: "app", keys: ["3"], run: show },
  ]);
</script>

<button
  class="button quiet"
  aria-haspopup="dialog"
  aria-keyshortcuts="3"
  title={t("rules-open")}
  data-testid="rules"
  onclick={show}
>
  <Scale size={16} />{t("rules")}
</button>

{#if open}
  {#await import("./Rules.svelte") then { default: Rules }}
    <Rules {setup} bind:open />
  {/await}
{/if}

<style>
  button {
    gap: 5px;
    font-size: var(--text-md);
  }
</style>
