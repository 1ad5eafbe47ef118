<script lang="ts">
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import type { SectionProps } from "./section";
  import Switch from "./Switch.svelte";

  let { setup }: SectionProps = $props();
</script>

<Switch
  label={t("pause")}
  about={t("paused-lead")}
  on={setup.paused}
  change={ipc.setPaused}
  testid="pause"
/>
<div class="line">
  <p class="grow muted">{t("quit-about")}</p>
  <button class="button" data-testid="quit" onclick={ipc.quit}>{t("quit")}</button>
</div>

<style>
  .line {
    gap: 20px;
    padding-top: 16px;
    border-top: 1px solid var(--border);
  }
</style>
