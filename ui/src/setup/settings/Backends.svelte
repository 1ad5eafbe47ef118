<script lang="ts">
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import type { Book } from "./address";
  import Addresses from "./Addresses.svelte";
  import Limits from "./Limits.svelte";
  import type { SectionProps } from "./section";

  const book: Book = {
    kind: "backend",
    save: ipc.saveBackend,
    remove: ipc.removeBackend,
    pickFile: ipc.pickList,
    test: (...entered) => ipc.testBackend(...entered).then(() => t("backend-tested")),
  };

  let { view, reload }: SectionProps = $props();

  const entries = $derived(view.backends.map(({ address }) => address));
</script>

<Addresses {book} {entries} hasKeyring={view.has_keyring} {reload}>
  {#snippet status(name)}
    {const limits = $derived(view.backends.find(({ address }) => address.name === name)?.limits)}
    {#if limits}<Limits {name} {limits} {reload} />{/if}
  {/snippet}
</Addresses>
