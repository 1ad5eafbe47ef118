<script lang="ts">
  import type { McpAddress } from "../../bindings/McpAddress";
  import { Call } from "../../lib/call.svelte";
  import { takeFocus } from "../../lib/focus";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { submits } from "../../lib/submits";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Choice from "./Choice.svelte";
  import Field from "./Field.svelte";
  import { SecretDraft } from "./secret.svelte";
  import SecretField from "./SecretField.svelte";

  interface Props {
    hasKeyring: boolean;
    /** Gets the name of the server that was added. */
    onclose: (added?: string) => unknown;
  }

  let { hasKeyring, onclose }: Props = $props();

  let type = $state<McpAddress["type"]>("program");
  let name = $state("");
  let typed = $state("");
  let variable = $state("");
  let secret = $state(new SecretDraft(null, "none"));
  const call = new Call();

  function save() {
    const address = type === "url" ? { type, url: typed } : { type, line: typed, variable };
    void call.run(() =>
      ipc.addMcpServer(name, address, secret.input).then(() => onclose(name.trim())),
    );
  }
</script>

<div class="stack well" {@attach submits(save)}>
  <Choice
    label={t("mcp-type")}
    options={["program", "url"] as const}
    describe={(option) => t(`mcp-type-${option}`)}
    testid="mcp-type"
    bind:value={type}
  />
  <div class="line">
    <Field
      label={t("mcp-name")}
      placeholder={t("mcp-name-example")}
      width={140}
      required
      data-testid="mcp-name"
      bind:value={name}
      {@attach takeFocus}
    />
    <Field
      label={t(`mcp-${type}`)}
      placeholder={t(`mcp-${type}-example`)}
      required
      data-testid="mcp-address"
      bind:value={typed}
    />
  </div>
  <SecretField kind="mcp" {hasKeyring} moved={false} bind:secret />
  {#if type === "program" && secret.place !== "none"}
    <Field
      label={t("mcp-given-as")}
      placeholder={t("mcp-variable-example")}
      required
      data-testid="mcp-given-as"
      bind:value={variable}
    />
  {/if}
  {#if type === "program"}<p class="muted">{t("mcp-program-about")}</p>{/if}
  <ErrorNote problem={call.problem} />
  <div class="line">
    <button class="button primary" data-testid="mcp-save">{t("mcp-save")}</button>
    <button class="button" type="button" onclick={() => onclose()}>{t("settings-cancel")}</button>
  </div>
</div>

<style>
  p {
    font-size: var(--text-sm);
  }
</style>
