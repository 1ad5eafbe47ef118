<!-- Replays the history under a draft, and saves that very text. -->
<script lang="ts">
  import Hourglass from "icons/hourglass";
  import type { Backtest } from "../../bindings/Backtest";
  import Modal from "../../inbox/Modal.svelte";
  import { ignoreRepeat, useArming } from "../../lib/arming.svelte";
  import { Call } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import Callout from "../../widgets/Callout.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import BacktestView from "../BacktestView.svelte";

  interface Props {
    text: string;
    replaces: string;
    onsaved: () => Promise<void>;
    onclose: () => void;
  }

  let { text, replaces, onsaved, onclose }: Props = $props();

  let backtest = $state.raw<Backtest>();
  const alarming = $derived(backtest?.groups.some(({ shift }) => shift === "allows_discarded"));
  const replaying = new Call();
  const saving = new Call();
  const armed = useArming(() => backtest !== undefined);

  void replaying.run(async () => (backtest = await ipc.reviewPolicy(text, replaces)));
</script>

<Modal
  title={t("rules-review-title")}
  width={640}
  held={saving.busy}
  data-testid="policy-review"
  {onclose}
>
  <div class="body stack" aria-busy={replaying.busy}>
    {#if backtest}
      <BacktestView {backtest} />
    {:else if replaying.busy}
      <Callout tone="neutral" icon={Hourglass}>{t("rules-replaying")}</Callout>
    {/if}
    <ErrorNote problem={replaying.problem ?? saving.problem} />
  </div>
  <div class="modal-foot line">
    <p class="rules-small grow">{t("rules-review-about")}</p>
    <button class="button" disabled={saving.busy} data-testid="policy-back" onclick={onclose}>
      {t("rules-review-back")}
    </button>
    <button
      class={["button", alarming ? "danger" : "primary"]}
      disabled={!armed() || saving.busy}
      data-testid="policy-save"
      onkeydown={ignoreRepeat}
      onclick={() => saving.run(() => ipc.savePolicy(text).then(onsaved))}
    >
      {t(alarming ? "rules-save-anyway" : "rules-save")}
    </button>
  </div>
</Modal>

<style>
  .body {
    padding: 4px 20px 18px;
    overflow-y: auto;
  }
</style>
