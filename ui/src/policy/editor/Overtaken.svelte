<!-- The policy in force changed under a draft. -->
<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import { t } from "../../lib/i18n";
  import Callout from "../../widgets/Callout.svelte";
  import type { PolicyDraft } from "./draft.svelte";

  let { draft, inForce }: { draft: PolicyDraft; inForce: string } = $props();
</script>

<Callout tone="warning" icon={TriangleAlert} data-testid="draft-overtaken">
  <p role="alert"><strong>{t("rules-overtaken")}</strong> {t("rules-overtaken-lead")}</p>
  <details>
    <summary>{t("rules-overtaken-show")}</summary>
    <pre class="rules-code selectable">{inForce}</pre>
  </details>
  <button class="button" data-testid="draft-insist" onclick={() => draft.insist()}>
    {t("rules-overtaken-insist")}
  </button>
</Callout>

<style>
  details,
  pre,
  button {
    margin: 4px 0;
  }
</style>
