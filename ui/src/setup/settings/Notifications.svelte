<script lang="ts">
  import { Call } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { submits } from "../../lib/submits";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Field from "./Field.svelte";
  import type { SectionProps } from "./section";
  import Switch from "./Switch.svelte";

  let { view, reload }: SectionProps = $props();

  const savedFrom = $derived(view.quiet_hours?.from.slice(0, 5) ?? "22:00");
  const savedUntil = $derived(view.quiet_hours?.until.slice(0, 5) ?? "07:00");
  let from = $derived(savedFrom);
  let until = $derived(savedUntil);
  const call = new Call();

  async function setHours(on: boolean) {
    await ipc.setQuietHours(on ? [from, until] : null);
    await reload();
    [from, until] = [savedFrom, savedUntil];
  }

  function save() {
    void call.run(() => setHours(true));
  }
</script>

<Switch
  label={t("quiet-hours")}
  about={t("quiet-hours-about")}
  on={view.quiet_hours !== null}
  change={setHours}
  testid="quiet-hours"
/>
{#if view.quiet_hours}
  <div class="stack hours" {@attach submits(save)}>
    <div class="line">
      <Field label={t("quiet-from")} width={84} data-testid="quiet-from" bind:value={from} />
      <Field label={t("quiet-until")} width={84} data-testid="quiet-until" bind:value={until} />
      {#if from !== savedFrom || until !== savedUntil}
        <button class="button primary" data-testid="quiet-save">{t("settings-save")}</button>
      {/if}
    </div>
    <p class="muted" role="status" data-testid="quiet-saved">
      {t(savedUntil < savedFrom ? "quiet-overnight" : "quiet-daily", {
        from: savedFrom,
        until: savedUntil,
      })}
    </p>
    <ErrorNote problem={call.problem} />
  </div>
{/if}
{#if view.start_at_login !== null}
  <Switch
    label={t("start-at-login")}
    about={t("start-at-login-about")}
    on={view.start_at_login}
    change={(wanted) => ipc.setStartAtLogin(wanted).then(reload)}
    testid="start-at-login"
  />
{/if}

<style>
  .hours {
    gap: 8px;
    margin: -4px 0 4px 42px;
  }

  .line {
    align-items: end;
  }
</style>
