<!-- From a pasted invitation to a paired gate. Nothing is sent before the operator has seen its pins. -->
<script lang="ts">
  import type { InvitationView } from "../bindings/InvitationView";
  import { Call, Reload } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { submits } from "../lib/submits";
  import { timeLeft } from "../lib/time";
  import Field from "../setup/settings/Field.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Pins from "./Pins.svelte";

  let text = $state("");
  let passphrase = $state("");
  let repeated = $state("");
  let read = $state.raw<{ text: string; pins: InvitationView }>();
  const call = new Call();
  const reading = new Reload(async () => {
    const pasted = text;
    read = undefined;
    call.problem = null;
    if (pasted.trim()) read = { text: pasted, pins: await ipc.readInvitation(pasted) };
  });

  function submit() {
    const shown = read;
    if (!shown) return;
    void call.run(async () => {
      if (passphrase !== repeated) throw { code: "mismatch", message: t("key-mismatch") };
      await ipc.pairGate(shown.text, passphrase);
      text = passphrase = repeated = "";
      read = undefined;
    });
  }
</script>

<div class="stack well" {@attach submits(submit)}>
  <Field
    label={t("gate-invitation")}
    placeholder={t("gate-invitation-example")}
    readonly={call.busy}
    data-testid="gate-invitation"
    bind:value={
      () => text,
      (pasted) => {
        text = pasted;
        void reading.request();
      }
    }
  />
  <ErrorNote problem={reading.problem} />
  {#if read}
    <p>{t("gate-pins-lead", { left: timeLeft(read.pins.expires_at) })}</p>
    <Pins pins={read.pins} />
    <div class="line">
      <Field
        label={t("key-passphrase")}
        type="password"
        required
        data-testid="gate-passphrase"
        bind:value={passphrase}
      />
      <Field
        label={t("key-repeat")}
        type="password"
        required
        data-testid="gate-passphrase-repeat"
        bind:value={repeated}
      />
    </div>
    <p class="muted about">{t("gate-passphrase-about")}</p>
    <ErrorNote problem={call.problem} />
    <div>
      <button class="button primary" disabled={call.busy} data-testid="gate-pair">
        {t(call.busy ? "gate-pairing" : "gate-pair")}
      </button>
    </div>
  {/if}
</div>

<style>
  .about {
    font-size: var(--text-sm);
  }
</style>
