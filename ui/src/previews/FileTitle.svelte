<!-- What happens to a file, its whole path and its counts. -->
<script lang="ts">
  import type { FileSummary } from "../bindings/FileSummary";
  import { t } from "../lib/i18n";
  import Counts from "./Counts.svelte";
  import Revealed from "./Revealed.svelte";

  let { file }: { file: FileSummary } = $props();
</script>

<span class="title">
  <span class="operation {file.operation}">{t(`preview-${file.operation}`)}</span>
  <span class="mono selectable"><Revealed path pieces={file.path} /></span>
  <Counts added={file.added} removed={file.removed} />
</span>

<style>
  .title {
    display: flex;
    align-items: baseline;
    gap: 10px;
    text-align: left;
  }

  .operation {
    flex: none;
    color: var(--text-muted);
    font-weight: 600;
  }

  .create {
    color: var(--diff-add);
  }

  .delete {
    color: var(--diff-remove);
  }
</style>
