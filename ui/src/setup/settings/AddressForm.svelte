<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import { untrack } from "svelte";
  import type { EndpointView } from "../../bindings/EndpointView";
  import { Call } from "../../lib/call.svelte";
  import { takeFocus } from "../../lib/focus";
  import { t } from "../../lib/i18n";
  import Callout from "../../widgets/Callout.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import type { Book, Entered } from "./address";
  import Field from "./Field.svelte";
  import { SecretDraft } from "./secret.svelte";
  import SecretField from "./SecretField.svelte";

  interface Props {
    book: Book;
    saved?: EndpointView;
    hasKeyring: boolean;
    onclose: () => unknown;
  }

  let { book, saved, hasKeyring, onclose }: Props = $props();

  const { kind, test } = $derived(book);
  const start = untrack(() => saved);
  // A connector's server is most often a local one, which takes no key.
  const usualPlace = untrack(() =>
    kind === "connector" ? "none" : hasKeyring ? "keyring" : "env",
  );
  let name = $state(start?.name ?? "");
  let url = $state(start?.url ?? "");
  let secret = $state(new SecretDraft(start?.bearer ?? null, start ? "none" : usualPlace));
  const call = new Call();
  const entered: Entered = $derived([start?.name ?? null, name, url, secret.input]);
  let testing = $state(false);
  let found = $state<string>();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const tests = event.submitter?.dataset.testid === `${kind}-test`;
    void call.run(async () => {
      found = undefined;
      if (!tests) return book.save(...entered).then(onclose);
      testing = true;
      found = await test?.(...entered).finally(() => (testing = false));
    });
  }
</script>

<form class="stack" onsubmit={submit} oninput={() => (found = undefined)}>
  <div class="line">
    <Field
      label={t(`${kind}-name`)}
      placeholder={t(`${kind}-name-example`)}
      width={140}
      required
      data-testid="{kind}-name"
      bind:value={name}
      {@attach takeFocus}
    />
    <Field
      label={t(`${kind}-url`)}
      placeholder={t(`${kind}-url-example`)}
      required
      data-testid="{kind}-url"
      bind:value={url}
    />
  </div>
  <SecretField {kind} {hasKeyring} moved={url.trim() !== start?.url} bind:secret />
  <ErrorNote problem={call.problem} />
  {#if found}
    <Callout tone="good" icon={CircleCheck} role="status" data-testid="{kind}-found">
      {found}
    </Callout>
  {/if}
  <div class="line">
    <button class="button primary" data-testid="{kind}-save">{t("settings-save")}</button>
    {#if test}
      <button class="button" data-testid="{kind}-test">
        {t(testing ? `${kind}-testing` : `${kind}-test`)}
      </button>
    {/if}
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
