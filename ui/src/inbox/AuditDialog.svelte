<!-- Checks the audit log as it opens, and offers the log for checking elsewhere. -->
<script lang="ts">
  import Download from "icons/download";
  import Hourglass from "icons/hourglass";
  import ShieldAlert from "icons/shield-alert";
  import ShieldCheck from "icons/shield-check";
  import type { Snippet } from "svelte";
  import type { AuditCheck } from "../bindings/AuditCheck";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import Callout from "../widgets/Callout.svelte";
  import Modal from "./Modal.svelte";

  interface Props {
    onexport: () => void;
    onclose: () => void;
    /** How the export went. */
    children: Snippet;
  }

  let { onexport, onclose, children }: Props = $props();

  const checking = new Call();
  let check = $state<AuditCheck>();

  void checking.run(async () => (check = await ipc.checkAudit()));
</script>

<Modal title={t("audit")} width={600} data-testid="audit" {onclose}>
  <div class="body stack">
    <div role="status">
      {#if check}
        <Callout tone="good" icon={ShieldCheck} data-testid="audit-intact">
          <strong>{t("audit-intact")}</strong>
          {t("audit-intact-about", { entries: check.entries, marks: check.marks })}
        </Callout>
      {:else if checking.problem}
        <Callout tone="danger" icon={ShieldAlert} data-testid="audit-broken">
          <strong>{t("audit-broken")}</strong>
          <p class="selectable cause">{checking.problem.message}</p>
        </Callout>
      {:else}
        <Callout tone="neutral" icon={Hourglass}>{t("audit-checking")}</Callout>
      {/if}
    </div>
    {#if check}
      <dl>
        <dt class="muted">{t("audit-key")}</dt>
        <dd class="mono selectable" data-testid="audit-key">{check.key}</dd>
        <dt class="muted">{t("audit-head")}</dt>
        <dd class="mono selectable" data-testid="audit-head">{check.head}</dd>
      </dl>
      <p class="muted">{t("audit-elsewhere")}</p>
    {/if}
    {@render children()}
  </div>
  <div class="modal-foot line">
    <button class="button" data-testid="export-audit" onclick={onexport}>
      <Download size={14} />{t("export-audit")}
    </button>
    <span class="grow"></span>
    <button class="button" onclick={onclose}>{t("close")}</button>
  </div>
</Modal>

<style>
  .body {
    padding: 4px 20px 18px;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 6px 14px;
  }

  dd {
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .cause::first-letter {
    text-transform: uppercase;
  }
</style>
