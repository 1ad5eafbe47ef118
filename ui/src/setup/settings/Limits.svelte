<!-- One backend's guardrails and provenance: how they stand, and the form that changes them. -->
<script lang="ts">
  import ShieldCheck from "icons/shield-check";
  import ShieldOff from "icons/shield-off";
  import type { LimitsForm } from "../../bindings/LimitsForm";
  import { Call } from "../../lib/call.svelte";
  import { takeFocus } from "../../lib/focus";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { submits } from "../../lib/submits";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Field from "./Field.svelte";

  interface Props {
    name: string;
    limits: LimitsForm;
    reload: () => Promise<void>;
  }

  const GUARDS = ["guardrails", "provenance"] as const;

  let { name, limits, reload }: Props = $props();

  let draft = $state<LimitsForm>();
  let opener = $state<HTMLElement>();
  const call = new Call();

  function close() {
    draft = undefined;
    opener?.focus();
  }

  function save() {
    const form = draft;
    if (form) void call.run(() => ipc.saveLimits(name, form).then(reload).then(close));
  }
</script>

<div class="line standing">
  {#each GUARDS as guard (guard)}
    {const Icon = $derived(limits[guard] ? ShieldCheck : ShieldOff)}
    <span class={["line guard", { off: !limits[guard] }]} data-testid="{guard}-standing">
      <Icon size={13} />{t(`limits-${guard}-${limits[guard] ? "on" : "off"}`)}
    </span>
  {/each}
  <span class="grow"></span>
  <button
    class="button quiet"
    aria-label={t("limits-edit-named", { name })}
    aria-expanded={Boolean(draft)}
    data-testid="limits-edit"
    bind:this={opener}
    onclick={() => (draft = draft ? undefined : structuredClone(limits))}
  >
    {t("limits-edit")}
  </button>
</div>
{#if draft}
  <div class="stack well" {@attach submits(save)}>
    <label class="choice">
      <input
        type="checkbox"
        data-testid="limits-provenance"
        bind:checked={draft.provenance}
        {@attach takeFocus}
      />
      <span><b>{t("limits-provenance")}</b> {t("limits-provenance-about")}</span>
    </label>
    <label class="choice">
      <input type="checkbox" data-testid="limits-guardrails" bind:checked={draft.guardrails} />
      <span><b>{t("limits-guardrails")}</b> {t("limits-guardrails-about")}</span>
    </label>
    {#if draft.guardrails}
      <div class="values">
        {#each draft.values as value (value[0])}
          <div class={{ list: value[0].endsWith("_fields") }}>
            <Field label={t(`limits-${value[0]}`)} data-testid={value[0]} bind:value={value[1]} />
          </div>
        {/each}
      </div>
    {/if}
    <ErrorNote problem={call.problem} />
    <div class="line">
      <button class="button primary" data-testid="limits-save">{t("settings-save")}</button>
      <button class="button" type="button" onclick={close}>{t("settings-cancel")}</button>
    </div>
  </div>
{/if}

<style>
  .standing {
    gap: 14px;
  }

  .guard {
    gap: 5px;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .off {
    color: var(--warning);
    font-weight: 600;
  }

  .choice {
    display: flex;
    gap: 8px;
    align-items: baseline;
  }

  input {
    accent-color: var(--accent);
  }

  b {
    font-weight: 600;
  }

  .values {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px 12px;
  }

  .list {
    grid-column: 1 / -1;
  }
</style>
