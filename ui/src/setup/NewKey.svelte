<script lang="ts">
  import type { Launch } from "../bindings/Launch";
  import { Call } from "../lib/call.svelte";
  import { takeFocus } from "../lib/focus";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Page from "./Page.svelte";

  let { hasKeyring, onlaunch }: { hasKeyring: boolean; onlaunch: (next: Launch) => void } =
    $props();

  let inKeyring = $derived(hasKeyring);
  let passphrase = $state("");
  let repeated = $state("");
  const call = new Call();

  function create(event: SubmitEvent) {
    event.preventDefault();
    if (!inKeyring && passphrase !== repeated) {
      call.problem = { code: "mismatch", message: t("key-mismatch") };
    } else {
      void call.run(() => ipc.createKey(inKeyring ? null : passphrase).then(onlaunch));
    }
  }
</script>

<Page step="key" title={t("key-title")} lead={t("key-lead")}>
  <form class="stack" onsubmit={create}>
    {#if inKeyring}
      <p>{t("key-in-keyring")}</p>
    {:else}
      <p>{t(hasKeyring ? "key-in-file" : "key-no-keyring")}</p>
      <label>
        {t("key-passphrase")}
        <input
          class="field"
          type="password"
          data-testid="setup-passphrase"
          bind:value={passphrase}
          {@attach takeFocus}
        />
      </label>
      <label>
        {t("key-repeat")}
        <input
          class="field"
          type="password"
          data-testid="setup-passphrase-repeat"
          bind:value={repeated}
        />
      </label>
    {/if}
    <ErrorNote problem={call.problem} testid="key-error" />
    <div class="line">
      <button class="button primary" disabled={call.busy} data-testid="setup-create-key">
        {t("key-create")}
      </button>
      {#if hasKeyring}
        <button class="button quiet" type="button" onclick={() => (inKeyring = !inKeyring)}>
          {t(inKeyring ? "key-use-passphrase" : "key-use-keyring")}
        </button>
      {/if}
    </div>
  </form>
</Page>

<style>
  label {
    display: grid;
    gap: 4px;
    font-weight: 500;
  }
</style>
