<script lang="ts">
  import * as ipc from "../../lib/ipc";
  import type { Book } from "./address";
  import Addresses from "./Addresses.svelte";
  import type { SectionProps } from "./section";

  const book: Book = { kind: "endpoint", save: ipc.saveEndpoint, remove: ipc.removeEndpoint };

  let { view, reload }: SectionProps = $props();
</script>

<Addresses {book} entries={view.endpoints} hasKeyring={view.has_keyring} {reload} />
