<script lang="ts">
  import type { Launch } from "../bindings/Launch";
  import { Call } from "../lib/call.svelte";
  import { takeFocus } from "../lib/focus";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { submits } from "../lib/submits";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Page from "./Page.svelte";

  interface Props {
    hasKeyring: boolean;
    onlaunch: (next: Launch) => void;
    /** Given when the key takes the place of a lost one. */
    oncancel?: () => void;
  }

  const CONSEQUENCES = ["logged", "void", "review"];

  let { hasKeyring, onlaunch, oncancel }: Props = $props();

  let inKeyring = $derived(hasKeyring);
  let passphrase = $state("");
  let repeated = $state("");
  const call = new Call();

  function create() {
    if (!inKeyring && passphrase !== repeated) {
      call.problem = { code: "mismatch", message: t("key-mismatch") };
    } else {
      const make = oncancel ? ipc.replaceKey : ipc.createKey;
      void call.run(() => make(inKeyring ? null : passphrase).then(onlaunch));
    }
  }
</script>

<Page
  step={oncancel ? undefined : "key"}
  title={t(oncancel ? "key-replace-title" : "key-title")}
  lead={t(oncancel ? "key-replace-lead" : "key-lead")}
>
  <div class="stack" {@attach submits(create)}>
    {#if oncancel}
      <ul>
        {#each CONSEQUENCES as name (name)}<li>{t(`key-replace-${name}`)}</li>{/each}
      </ul>
    {/if}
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
        {t(oncancel ? "key-replace" : "key-create")}
      </button>
      {#if hasKeyring}
        <button class="button quiet" type="button" onclick={() => (inKeyring = !inKeyring)}>
          {t(inKeyring ? "key-use-passphrase" : "key-use-keyring")}
        </button>
      {/if}
      {#if oncancel}
        <button class="button quiet" type="button" onclick={oncancel}>{t("cancel")}</button>
      {/if}
    </div>
  </div>
</Page>

<style>
  ul {
    display: grid;
    gap: 6px;
    margin: 0;
    padding-left: 20px;
    list-style: disc;
  }

  label {
    display: grid;
    gap: 4px;
    font-weight: 500;
  }
</style>
