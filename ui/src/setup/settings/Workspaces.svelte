<script lang="ts">
  import * as ipc from "../../lib/ipc";
  import AddWorkspace from "../AddWorkspace.svelte";
  import Entries from "./Entries.svelte";
  import type { SectionProps } from "./section";

  let { setup, reload }: SectionProps = $props();
</script>

<Entries
  kind="workspace"
  entries={setup.workspaces.map((name) => ({ name }))}
  remove={ipc.removeWorkspace}
/>
<AddWorkspace onadded={reload} />
