<!-- Why a gate's requests may be missing or out of date, and cannot be decided. -->
<script lang="ts">
  import RefreshCw from "icons/refresh-cw";
  import ShieldX from "icons/shield-x";
  import Unplug from "icons/unplug";
  import type { GateView } from "../bindings/GateView";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { retell } from "../lib/said";
  import { ago, moment } from "../lib/time";
  import Callout from "../widgets/Callout.svelte";

  let { gate }: { gate: GateView } = $props();

  const { name, reach, since, as_of, cause } = $derived(gate);
  const looks = $derived.by(() => {
    if (reach === "connecting") return { tone: "neutral", icon: RefreshCw } as const;
    if (reach === "offline") return { tone: "warning", icon: Unplug } as const;
    return { tone: "danger", icon: ShieldX } as const;
  });
</script>

{#if reach !== "live"}
  <Callout
    {...looks}
    role={reach === "connecting" ? "status" : "alert"}
    data-testid="gate-alert"
    data-reach={reach}
  >
    <p>
      <strong>{t(`gate-alert-${reach}`, { name })}</strong>
      <!-- Or a screen reader would say it anew each minute. -->
      <span aria-live="off">
        {#if since}{t("gate-since", { moment: moment(since), ago: ago(since) })}{/if}
        {t(`gate-advice-${reach}`)}
        {as_of ? t("gate-as-of", { moment: moment(as_of), ago: ago(as_of) }) : t("gate-unsynced")}
      </span>
      {#if reach === "offline"}
        <button class="link" data-testid="gate-retry" onclick={() => ipc.reconnectGate(name)}>
          {t("gate-retry")}
        </button>
      {/if}
    </p>
    {#if cause}<p class="cause selectable">{retell(cause)}</p>{/if}
  </Callout>
{/if}

<style>
  .cause {
    font-size: var(--text-sm);
  }

  .cause::first-letter {
    text-transform: uppercase;
  }
</style>
