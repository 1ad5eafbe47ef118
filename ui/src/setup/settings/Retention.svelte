<script lang="ts">
  import { Call } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { submits } from "../../lib/submits";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Choice from "./Choice.svelte";
  import Confirm from "./Confirm.svelte";
  import type { SectionProps } from "./section";

  /** In days. No limit is `Infinity`. */
  const USUAL = [7, 30, 90, 365, Infinity];

  let { view, reload }: SectionProps = $props();

  const saved = $derived(view.retention_days ?? Infinity);
  const options = $derived(
    (USUAL.includes(saved) ? USUAL : [...USUAL, saved].sort((a, b) => a - b)).map(String),
  );
  let chosen = $derived(String(saved));
  const days = $derived(Number(chosen));
  let confirming = $state(false);
  const call = new Call();

  const describe = (days: number) =>
    days === Infinity ? t("retention-forever") : t("retention-days", { days });
  const apply = () => ipc.setRetention(days === Infinity ? null : days).then(reload);

  function save() {
    if (days < saved) confirming = true;
    else if (days > saved) void call.run(apply);
  }
</script>

<div class="stack" {@attach submits(save)}>
  <Choice
    label={t("retention-keep")}
    {options}
    describe={(option) => describe(Number(option))}
    testid="retention"
    bind:value={chosen}
  />
  <dl>
    <dt>{t("retention-removed")}</dt>
    <dd class="muted">{t("retention-removed-about")}</dd>
    <dt>{t("retention-stays")}</dt>
    <dd class="muted">{t("retention-stays-about")}</dd>
  </dl>
  <div class="line">
    <button class="button primary" disabled={days === saved} data-testid="retention-save">
      {t("settings-save")}
    </button>
    <p class="muted" role="status" data-testid="retention-saved">
      {t("retention-now", { span: describe(saved) })}
    </p>
  </div>
  {#if confirming && days < saved}
    <Confirm
      warning={t("retention-warning", { span: describe(days) })}
      verb={t("retention-confirm")}
      act={apply}
      onclose={() => (confirming = false)}
    />
  {/if}
  <ErrorNote problem={call.problem} />
</div>

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 8px 16px;
    padding: 12px 14px;
    border-radius: var(--radius-lg);
    background: var(--surface-sunken);
  }

  dt {
    font-weight: 500;
  }

  .line {
    gap: 12px;
  }
</style>
