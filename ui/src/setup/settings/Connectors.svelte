<script lang="ts">
  import type { ConnectorType } from "../../bindings/ConnectorType";
  import Outages from "../../inbox/Outages.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import type { Book } from "./address";
  import Addresses from "./Addresses.svelte";
  import type { SectionProps } from "./section";

  const bookOf = (kind: Book["kind"], type: ConnectorType): Book => ({
    kind,
    save: (...entered) => ipc.saveConnector(type, ...entered),
    remove: ipc.removeConnector,
    test: async (...entered) =>
      t(`${kind}-tested`, { count: await ipc.testConnector(type, ...entered) }),
  });
  const lists = [
    { book: bookOf("connector", "langgraph"), field: "connectors" },
    { book: bookOf("portal", "merchant_portal"), field: "portals" },
  ] as const;

  let { view, setup, reload }: SectionProps = $props();
</script>

{#each lists as { book, field } (field)}
  <h3>{t(`${book.kind}-heading`)}</h3>
  <Addresses {book} entries={view[field]} hasKeyring={view.has_keyring} {reload}>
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
