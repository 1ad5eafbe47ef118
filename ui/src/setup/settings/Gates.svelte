<script lang="ts">
  import Lock from "icons/lock";
  import GateAlert from "../../gates/GateAlert.svelte";
  import PairForm from "../../gates/PairForm.svelte";
  import Pins from "../../gates/Pins.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import Confirm from "./Confirm.svelte";
  import Entries from "./Entries.svelte";
  import type { SectionProps } from "./section";

  let { setup }: SectionProps = $props();

  let accepting = $state<string>();
</script>

<Entries kind="gate" entries={setup.gates} remove={ipc.forgetGate}>
  {#snippet detail({ reach, unlocked })}
    <span data-testid="gate-state" data-reach={reach} data-unlocked={unlocked}>
      {t(`gate-state-${reach}`)} · {t(unlocked ? "gate-unlocked" : "gate-locked")}
    </span>
  {/snippet}
  {#snippet actions({ name, reach, unlocked })}
    {#if reach === "log_broken"}
      <button class="button quiet" data-testid="gate-accept-log" onclick={() => (accepting = name)}>
        {t("gate-accept-log")}
      </button>
    {/if}
    {#if unlocked}
      <button class="button quiet" data-testid="gate-lock" onclick={ipc.lockGates}>
        <Lock size={13} />{t("gates-lock")}
      </button>
    {/if}
  {/snippet}
  {#snippet below(gate)}
    <Pins pins={gate} />
    <GateAlert {gate} />
    {#if accepting === gate.name}
      <Confirm
        warning={t("gate-accept-log-warning", { name: gate.name })}
        verb={t("gate-accept-log")}
        act={() => ipc.acceptNewLog(gate.name)}
        onclose={() => (accepting = undefined)}
      />
    {/if}
  {/snippet}
</Entries>
<PairForm />
