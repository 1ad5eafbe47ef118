<script lang="ts">
  import type { ConnectorType } from "../../bindings/ConnectorType";
  import Outages from "../../inbox/Outages.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { CONNECTORS, type Book } from "./address";
  import Addresses from "./Addresses.svelte";
  import type { SectionProps } from "./section";

  const bookOf = (type: ConnectorType): Book => ({
    kind: CONNECTORS[type],
    save: (...entered) => ipc.saveConnector(type, ...entered),
    remove: ipc.removeConnector,
    test: async (...entered) =>
      t(`${CONNECTORS[type]}-tested`, { count: await ipc.testConnector(type, ...entered) }),
  });

  let { view, setup, reload }: SectionProps = $props();
</script>

{#each view.connectors as [type, entries] (type)}
  {const book = $derived(bookOf(type))}
  <h3>{t(`${book.kind}-heading`)}</h3>
  <Addresses {book} {entries} hasKeyring={view.has_keyring} {reload}>
    {#snippet status(name)}
      <Outages outages={setup.outages.filter(({ source }) => source === name)} />
    {/snippet}
  </Addresses>
{/each}

<style>
  h3 {
    margin-top: 8px;
    font-size: inherit;
    font-weight: 600;
  }
</style>
