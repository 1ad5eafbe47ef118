<script lang="ts">
  import KeyRound from "@lucide/svelte/icons/key-round";
  import Plus from "@lucide/svelte/icons/plus";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import EndpointForm from "./EndpointForm.svelte";
  import Entries from "./Entries.svelte";
  import type { SectionProps } from "./section";

  let { view, reload }: SectionProps = $props();

  /** The endpoint whose form is open, or null for a new one. */
  let editing = $state<string | null>();
  let adder = $state<HTMLElement>();

  async function onclose() {
    editing = undefined;
    await reload();
    adder?.focus();
  }
</script>

<Entries
  kind="endpoint"
  entries={view.endpoints}
  remove={(name) => ipc.removeEndpoint(name).then(reload)}
>
  {#snippet detail({ url, bearer })}
    <p>{url}</p>
    {#if bearer}
      <p class="line"><KeyRound size={12} />{t(`endpoint-bearer-${bearer.type}`, bearer)}</p>
    {/if}
  {/snippet}
  {#snippet actions({ name })}
    <button
      class="button quiet"
      aria-label={t("endpoint-edit-named", { name })}
      data-testid="endpoint-edit"
      onclick={() => (editing = name)}
    >
      {t("endpoint-edit")}
    </button>
  {/snippet}
  {#snippet below(saved)}
    {#if editing === saved.name}
      <EndpointForm {saved} hasKeyring={view.has_keyring} {onclose} />
    {/if}
  {/snippet}
</Entries>
{#if editing === null}
  <EndpointForm hasKeyring={view.has_keyring} {onclose} />
{:else}
  <div>
    <button
      class="button"
      data-testid="endpoint-add"
      bind:this={adder}
      onclick={() => (editing = null)}
    >
      <Plus size={14} />{t("endpoint-add")}
    </button>
  </div>
{/if}

<style>
  p {
    gap: 5px;
  }
</style>
