<script lang="ts">
  import { untrack } from "svelte";
  import type { EndpointView } from "../../bindings/EndpointView";
  import { Call } from "../../lib/call.svelte";
  import { takeFocus } from "../../lib/focus";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Field from "./Field.svelte";
  import { SecretDraft } from "./secret.svelte";
  import SecretField from "./SecretField.svelte";

  interface Props {
    saved?: EndpointView;
    hasKeyring: boolean;
    onclose: () => unknown;
  }

  let { saved, hasKeyring, onclose }: Props = $props();

  const start = untrack(() => saved);
  const usualPlace = untrack(() => (hasKeyring ? "keyring" : "env"));
  let name = $state(start?.name ?? "");
  let url = $state(start?.url ?? "");
  let secret = $state(new SecretDraft(start?.bearer ?? null, start ? "none" : usualPlace));
  const call = new Call();

  function save(event: SubmitEvent) {
    event.preventDefault();
    void call.run(() =>
      ipc.saveEndpoint(start?.name ?? null, name, url, secret.input).then(onclose),
    );
  }
</script>

<form class="stack" onsubmit={save}>
  <div class="line">
    <Field
      label={t("endpoint-name")}
      placeholder={t("endpoint-name-example")}
      width={140}
      required
      data-testid="endpoint-name"
      bind:value={name}
      {@attach takeFocus}
    />
    <Field
      label={t("endpoint-url")}
      placeholder={t("endpoint-url-example")}
      required
      data-testid="endpoint-url"
      bind:value={url}
    />
  </div>
  <SecretField kind="endpoint" {hasKeyring} moved={url.trim() !== start?.url} bind:secret />
  <ErrorNote problem={call.problem} />
  <div class="line">
    <button class="button primary" data-testid="endpoint-save">{t("settings-save")}</button>
    <button class="button" type="button" onclick={onclose}>{t("settings-cancel")}</button>
  </div>
</form>

<style>
  form {
    padding: 14px;
    border-radius: var(--radius-lg);
    background: var(--surface-sunken);
  }
</style>
