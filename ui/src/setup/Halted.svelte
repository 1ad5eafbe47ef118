<script lang="ts">
  import type { Launch } from "../bindings/Launch";
  import type { Problem } from "../bindings/Problem";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Page from "./Page.svelte";

  interface Props {
    at: "key_failed" | "gate_failed";
    problem: Problem;
    onlaunch: (next: Launch) => void;
  }

  let { at, problem, onlaunch }: Props = $props();

  const cause = $derived(problem.code === "already_running" ? problem.code : at);
  const call = new Call();
</script>

<Page title={t(`halt-${cause}`)} lead={t(`halt-${cause}-lead`)}>
  <ErrorNote
    problem={call.problem ?? problem}
    testid={at === "key_failed" ? "key-error" : "error"}
  />
  <div>
    <button
      class="button primary"
      disabled={call.busy}
      data-testid="retry"
      onclick={() => call.run(() => ipc.retryLaunch().then(onlaunch))}
    >
      {t("retry")}
    </button>
  </div>
</Page>
