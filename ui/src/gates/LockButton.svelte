<!-- Shown while a signing key for a server is in memory. -->
<script lang="ts">
  import LockOpen from "icons/lock-open";
  import type { GateView } from "../bindings/GateView";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { useShortcuts } from "../lib/shortcuts.svelte";

  let { gates }: { gates: GateView[] } = $props();

  const enabled = $derived(gates.some(({ unlocked }) => unlocked));
  const label = t("gates-lock");

  useShortcuts(() =>
    gates.length
      ? [{ id: "lock", label, group: "app", keys: ["Ctrl+l"], enabled, run: ipc.lockGates }]
      : [],
  );
</script>

{#if enabled}
  <button
    class="button quiet"
    aria-label={label}
    title={label}
    data-testid="lock"
    onclick={ipc.lockGates}
  >
    <LockOpen size={14} />
  </button>
{/if}
