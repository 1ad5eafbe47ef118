<!-- A list of endpoints, backends or connectors, with the form for each. -->
<script lang="ts">
  import KeyRound from "icons/key-round";
  import Plus from "icons/plus";
  import type { Snippet } from "svelte";
  import type { EndpointView } from "../../bindings/EndpointView";
  import { t } from "../../lib/i18n";
  import type { Book } from "./address";
  import AddressForm from "./AddressForm.svelte";
  import Entries from "./Entries.svelte";

  interface Props {
    book: Book;
    entries: EndpointView[];
    hasKeyring: boolean;
    reload: () => Promise<void>;
    status?: Snippet<[string]>;
  }

  let { book, entries, hasKeyring, reload, status }: Props = $props();

  const kind = $derived(book.kind);

  /** The entry whose form is open, or null for a new one. */
  let editing = $state<string | null>();
  let adder = $state<HTMLElement>();

  async function onclose() {
    editing = undefined;
    await reload();
    adder?.focus();
  }
</script>

<Entries {kind} {entries} remove={(name) => book.remove(name).then(reload)}>
  {#snippet detail({ url, bearer })}
    <p>{url}</p>
    {#if bearer}
      <p class="line"><KeyRound size={12} />{t(`${kind}-bearer-${bearer.type}`, bearer)}</p>
    {/if}
  {/snippet}
  {#snippet actions({ name })}
    <button
      class="button quiet"
      aria-label={t(`${kind}-edit-named`, { name })}
      data-testid="{kind}-edit"
      onclick={() => (editing = name)}
    >
      {t(`${kind}-edit`)}
    </button>
  {/snippet}
  {#snippet below(saved)}
    {@render status?.(saved.name)}
    {#if editing === saved.name}
      <AddressForm {book} {saved} {hasKeyring} {onclose} />
    {/if}
  {/snippet}
</Entries>
{#if editing === null}
  <AddressForm {book} {hasKeyring} {onclose} />
{:else}
  <div>
    <button
      class="button"
      data-testid="{kind}-add"
      bind:this={adder}
      onclick={() => (editing = null)}
    >
      <Plus size={14} />{t(`${kind}-add`)}
    </button>
  </div>
{/if}

<style>
  p {
    gap: 5px;
  }
</style>
