<script lang="ts">
  import type { Launch } from "../bindings/Launch";
  import { Call } from "../lib/call.svelte";
  import { takeFocus } from "../lib/focus";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { submits } from "../lib/submits";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Page from "./Page.svelte";

  let { onlaunch }: { onlaunch: (next: Launch) => void } = $props();

  let passphrase = $state("");
  const call = new Call();

  function unlock() {
    void call.run(() => ipc.unlock(passphrase).then(onlaunch));
  }
</script>

<Page title={t("unlock-title")} lead={t("unlock-lead")}>
  <div class="line" {@attach submits(unlock)}>
    <input
      class="field"
      type="password"
      aria-label={t("key-passphrase")}
      placeholder={t("key-passphrase")}
      data-testid="unlock-passphrase"
      bind:value={passphrase}
      {@attach takeFocus}
    />
    <button class="button primary" disabled={call.busy} data-testid="unlock-submit">
      {t("unlock")}
    </button>
  </div>
  <ErrorNote problem={call.problem} testid="key-error" />
</Page>
