<script lang="ts">
  import CircleCheck from "icons/circle-check";
  import Send from "icons/send";
  import type { MailForm } from "../../bindings/MailForm";
  import type { MailSecurity } from "../../bindings/MailSecurity";
  import type { MailView } from "../../bindings/MailView";
  import { Call } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { submits } from "../../lib/submits";
  import Callout from "../../widgets/Callout.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Choice from "./Choice.svelte";
  import Confirm from "./Confirm.svelte";
  import Field from "./Field.svelte";
  import { SecretDraft } from "./secret.svelte";
  import SecretField from "./SecretField.svelte";
  import type { SectionProps } from "./section";

  const USUAL_PORTS: Record<MailSecurity, string> = { tls: "465", starttls: "587", off: "25" };
  const BLANK: MailForm = { host: "", port: "465", security: "tls", from: "", user: "" };

  let { view, reload }: SectionProps = $props();

  // Through text, so that the form starts over only when the saved settings really change.
  const savedText = $derived(JSON.stringify(view.mail));
  const saved = $derived(JSON.parse(savedText) as MailView | null);
  const hasKeyring = $derived(view.has_keyring);
  const newSecret = () =>
    new SecretDraft(saved?.password ?? null, saved ? "none" : hasKeyring ? "keyring" : "env");

  let form = $derived.by(() => {
    const draft = $state({ ...(saved?.form ?? BLANK) });
    return draft;
  });
  let secret = $derived(newSecret());
  const moved = $derived(
    (["host", "port", "security"] as const).some((key) => form[key] !== saved?.form[key]),
  );

  let removing = $state(false);
  let sending = $state(false);
  let done = $state<string>();
  const call = new Call();

  function secure(security: MailSecurity) {
    if (form.port === USUAL_PORTS[form.security]) form.port = USUAL_PORTS[security];
    form.security = security;
  }

  function save(submitter: HTMLElement) {
    const test = submitter.dataset.testid === "mail-test";
    void call.run(async () => {
      done = undefined;
      await ipc.saveMail({ ...form, user: secret.place === "none" ? "" : form.user }, secret.input);
      await reload();
      secret = newSecret();
      sending = test;
      if (test) await ipc.sendTestMail().finally(() => (sending = false));
      done = test ? t("mail-test-sent", { to: form.from }) : t("settings-saved");
    });
  }

  const reveal = (element: HTMLElement) => {
    if (done || call.problem) element.scrollIntoView({ block: "nearest" });
  };
</script>

<div class="stack" oninput={() => (done = undefined)} {@attach submits(save)}>
  <div class="line">
    <Field
      label={t("mail-host")}
      placeholder={t("mail-host-example")}
      required
      data-testid="mail-host"
      bind:value={form.host}
    />
    <Field
      label={t("mail-port")}
      width={84}
      inputmode="numeric"
      required
      data-testid="mail-port"
      bind:value={form.port}
    />
  </div>
  <Choice
    label={t("mail-security")}
    options={["tls", "starttls", "off"] as const}
    describe={(security) => t(`mail-security-${security}`)}
    testid="mail-security"
    bind:value={() => form.security, secure}
  />
  <div class="line">
    <Field
      label={t("mail-from")}
      placeholder={t("mail-from-example")}
      required
      data-testid="mail-from"
      bind:value={form.from}
    />
    {#if secret.place !== "none"}
      <Field label={t("mail-user")} required data-testid="mail-user" bind:value={form.user} />
    {/if}
  </div>
  <SecretField kind="mail" {hasKeyring} {moved} bind:secret />
  <div class="line buttons">
    <button class="button primary" data-testid="mail-save">{t("settings-save")}</button>
    <button class="button" data-testid="mail-test">
      <Send size={14} />{t(sending ? "mail-test-sending" : "mail-test")}
    </button>
    <span class="grow"></span>
    {#if saved}
      <button
        class="button quiet"
        type="button"
        data-testid="mail-remove"
        onclick={() => (removing = true)}
      >
        {t("mail-remove")}
      </button>
    {/if}
  </div>
  {#if removing}
    <Confirm
      warning={t("mail-remove-warning")}
      verb={t("mail-remove")}
      act={() => ipc.removeMail().then(reload)}
      onclose={() => (removing = false)}
    />
  {/if}
  <div {@attach reveal}>
    <ErrorNote problem={call.problem} />
    <div role="status">
      {#if done && saved}
        <Callout tone="good" icon={CircleCheck} data-testid="mail-done">{done}</Callout>
      {/if}
    </div>
  </div>
</div>

<style>
  .buttons {
    flex-wrap: wrap;
    margin-top: 4px;
  }
</style>
