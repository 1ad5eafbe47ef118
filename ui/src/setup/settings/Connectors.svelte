<script lang="ts">
  import Outages from "../../inbox/Outages.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import type { Book } from "./address";
  import Addresses from "./Addresses.svelte";
  import type { SectionProps } from "./section";

  const book: Book = {
    kind: "connector",
    save: ipc.saveConnector,
    remove: ipc.removeConnector,
    test: async (...entered) =>
      t("connector-tested", { count: await ipc.testConnector(...entered) }),
  };

  let { view, setup, reload }: SectionProps = $props();
</script>

<Addresses {book} entries={view.connectors} hasKeyring={view.has_keyring} {reload}>
  {#snippet status(name)}
    <Outages outages={setup.outages.filter(({ source }) => source === name)} />
  {/snippet}
</Addresses>
