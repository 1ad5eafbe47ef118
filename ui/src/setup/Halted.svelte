<script lang="ts">
  import type { Launch } from "../bindings/Launch";
  import type { Problem } from "../bindings/Problem";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Page from "./Page.svelte";

  interface Props {
    at: "key_failed" | "key_lost" | "gate_failed";
    problem: Problem;
    onlaunch: (next: Launch) => void;
    onreplace?: () => void;
  }

  let { at, problem, onlaunch, onreplace }: Props = $props();

  const cause = $derived(problem.code === "already_running" ? problem.code : at);
  const call = new Call();
</script>

<Page title={t(`halt-${cause}`)} lead={t(`halt-${cause}-lead`)}>
  <ErrorNote
    problem={call.problem ?? problem}
    testid={at === "gate_failed" ? "error" : "key-error"}
  />
  <div class="line">
    <button
      class="button primary"
      disabled={call.busy}
      data-testid="retry"
      onclick={() => call.run(() => ipc.retryLaunch().then(onlaunch))}
    >
      {t("retry")}
    </button>
    {#if at === "key_lost"}
      <button class="button" disabled={call.busy} data-testid="replace-key" onclick={onreplace}>
        {t("key-replace-start")}
      </button>
    {/if}
  </div>
</Page>
