<!-- Unlocks a signing key, after which the decision that needed it goes ahead. -->
<script lang="ts">
  import KeyRound from "icons/key-round";
  import Modal from "../inbox/Modal.svelte";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import type { Question } from "../lib/passphrase.svelte";
  import { submits } from "../lib/submits";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { question }: { question: Question } = $props();

  let passphrase = $state("");
  let field = $state<HTMLInputElement>();
  const call = new Call();
  const code = $derived(question.problem.code);

  async function submit() {
    const { id, answer } = question;
    await call.run(() => ipc.unlockFor(id, passphrase).then(() => answer(true)));
    field?.select();
  }

  function onOpenAutoFocus(event: Event) {
    event.preventDefault();
    field?.focus();
  }
</script>

<Modal
  title={t(`passphrase-title-${code}`)}
  width={440}
  held={call.busy}
  data-testid="passphrase-dialog"
  onclose={() => question.answer(false)}
  {onOpenAutoFocus}
>
  <div {@attach submits(submit)}>
    <div class="body stack">
      <p>{question.problem.message}</p>
      <input
        class="field"
        type="password"
        required
        aria-label={t("key-passphrase")}
        placeholder={t("key-passphrase")}
        data-testid="passphrase"
        bind:value={passphrase}
        bind:this={field}
      />
      <ErrorNote problem={call.problem} testid="passphrase-error" />
    </div>
    <div class="modal-foot line">
      <span class="grow"></span>
      <button
        class="button"
        type="button"
        disabled={call.busy}
        data-testid="passphrase-cancel"
        onclick={() => question.answer(false)}
      >
        {t("cancel")}
      </button>
      <button class="button primary" disabled={call.busy} data-testid="passphrase-submit">
        <KeyRound size={14} />{t(`passphrase-submit-${code}`)}
      </button>
    </div>
  </div>
</Modal>

<style>
  .body {
    padding: 0 20px 18px;
    overflow-wrap: anywhere;
  }
</style>
