<!-- One of a shortcut's keys, as it is printed on the keyboard. -->
<script lang="ts">
  import { t } from "../lib/i18n";

  let { chord }: { chord: string } = $props();

  const control = navigator.userAgent.includes("Mac") ? "⌘" : t("key-Control");

  function caps(key: string): string[] {
    if (key === "Ctrl") return [control];
    if (key.length > 1) return [t(`key-${key}`)];
    return key === key.toLowerCase() ? [key.toUpperCase()] : [t("key-Shift"), key];
  }
</script>

<span>
  {#each chord.split(/\+(?=.)/).flatMap(caps) as cap (cap)}<kbd class="key">{cap}</kbd>{/each}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    gap: 3px;
  }
</style>
