<script lang="ts">
  import CircleCheck from "icons/circle-check";
  import { untrack } from "svelte";
  import type { EndpointView } from "../../bindings/EndpointView";
  import { Call } from "../../lib/call.svelte";
  import { takeFocus } from "../../lib/focus";
  import { t } from "../../lib/i18n";
  import { submits } from "../../lib/submits";
  import Callout from "../../widgets/Callout.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import type { Book, Entered } from "./address";
  import Choice from "./Choice.svelte";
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

  const { kind, test, pickFile } = $derived(book);
  const start = untrack(() => saved);
  // A connector's server is most often a local one, which takes no key.
  const usualPlace = untrack(() =>
    kind === "connector" ? "none" : hasKeyring ? "keyring" : "env",
  );
  let name = $state(start?.name ?? "");
  let url = $state(start?.url ?? "");
  let secret = $state(new SecretDraft(start?.bearer ?? null, start ? "none" : usualPlace));
  const call = new Call();
  let sort = $state<"server" | "file">(start && !start.url.includes("://") ? "file" : "server");
  const isFile = $derived(sort === "file");
  const place = $derived(isFile ? "file" : "url");
  const entered: Entered = $derived([
    start?.name ?? null,
    name,
    url,
    isFile ? { type: "none" } : secret.input,
  ]);
  let testing = $state(false);
  let found = $state<string>();

  const browse = () =>
    call.run(async () => {
      found = undefined;
      url = (await pickFile?.()) ?? url;
    });

  function submit(submitter: HTMLElement) {
    const tests = submitter.dataset.testid === `${kind}-test`;
    void call.run(async () => {
      found = undefined;
      if (!tests) return book.save(...entered).then(onclose);
      testing = true;
      found = await test?.(...entered).finally(() => (testing = false));
    });
  }
</script>

<div class="stack well" oninput={() => (found = undefined)} {@attach submits(submit)}>
  {#if pickFile}
    <Choice
      label={t(`${kind}-sort`)}
      options={["server", "file"] as const}
      describe={(option) => t(`${kind}-sort-${option}`)}
      testid="{kind}-sort"
      bind:value={sort}
    />
  {/if}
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
      label={t(`${kind}-${place}`)}
      placeholder={t(`${kind}-${place}-example`)}
      required
      data-testid="{kind}-url"
      bind:value={url}
    />
    {#if isFile}
      <button class="button browse" type="button" onclick={browse}>{t(`${kind}-browse`)}</button>
    {/if}
  </div>
  {#if !isFile}
    <SecretField {kind} {hasKeyring} moved={url.trim() !== start?.url} bind:secret />
  {/if}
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
</div>

<style>
  .browse {
    align-self: end;
  }
</style>
