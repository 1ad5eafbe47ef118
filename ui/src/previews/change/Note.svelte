<!-- What has happened to a row since its change was staged. -->
<script lang="ts">
  import Check from "icons/check";
  import Layers from "icons/layers";
  import TriangleAlert from "icons/triangle-alert";
  import X from "icons/x";
  import type { RowNote } from "../../bindings/RowNote";
  import { t } from "../../lib/i18n";
  import Revealed from "../Revealed.svelte";
  import Text from "./Text.svelte";

  let { note }: { note: RowNote } = $props();

  const LOOKS: Partial<Record<RowNote["type"], [typeof X, string]>> = {
    applied: [Check, "good"],
    failed: [X, "danger"],
    overlaps: [Layers, "warning"],
  };
  const [Icon, tone] = $derived(LOOKS[note.type] ?? [TriangleAlert, "warning"]);
</script>

<p class="remark tone-{tone}" data-testid="row-note" data-note={note.type}>
  <Icon size={13} />
  <span>
    <b>{t(`change-note-${note.type}`)}</b>
    {#if note.type === "moved"}
      <b><Text value={note.now} /></b>
    {:else if note.type === "differs"}
      <b><Text value={note.after} /></b>
    {:else if note.type === "failed" && note.message}
      · <Revealed pieces={note.message} />
    {/if}
  </span>
</p>

<style>
  p {
    --marked: var(--warning-soft);
    margin-top: 2px;
  }

  b {
    font-weight: 600;
  }
</style>
