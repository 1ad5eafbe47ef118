<!-- Changes to files: their lines, and for the chosen file its images, fields or cells. -->
<script lang="ts">
  import { tick } from "svelte";
  import type { FileSummary } from "../bindings/FileSummary";
  import type { Preview } from "../bindings/Preview";
  import { t } from "../lib/i18n";
  import { previewTable } from "../lib/ipc";
  import Counts from "./Counts.svelte";
  import FileList from "./FileList.svelte";
  import FileNotes from "./FileNotes.svelte";
  import FileTitle from "./FileTitle.svelte";
  import Images from "./Images.svelte";
  import TableView from "./TableView.svelte";
  import { traits } from "./traits";
  import Viewer, { type View } from "./Viewer.svelte";

  interface Props {
    actionId: string;
    preview: Preview;
    files: FileSummary[];
  }

  let { actionId, preview, files }: Props = $props();

  let viewer: ReturnType<typeof Viewer>;
  let chosen = $state<string>();
  let index = $state(0);
  /** The file that was last found to parse. */
  let parsed = $state<number>();

  const file = $derived(files[index]);
  const format = $derived(file?.table);
  const isImage = (file?: FileSummary) => !!(file?.before?.image ?? file?.after?.image);
  const total = (count: "added" | "removed") => files.reduce((sum, file) => sum + file[count], 0);

  /** So that one deletion among a thousand files is not missed. */
  const tally = $derived(
    ["create", "rename", "delete", "permissions", "binary"]
      .map((kind) => [kind, files.filter((file) => traits(file).includes(kind)).length] as const)
      .filter(([, count]) => count > 0),
  );

  const views = $derived.by(() => {
    const views: View[] = [];
    if (preview.sheets[0]?.last_line || !isImage(file)) {
      views.push({ id: "lines", label: t("preview-view-lines"), sheet: 0 });
    }
    if (isImage(file)) views.push({ id: "image", label: t("preview-view-image") });
    if (format && parsed === index) views.push({ id: "table", label: t(`preview-view-${format}`) });
    return views;
  });

  // Asked apart from the card, so that parsing a large file does not hold up its lines.
  $effect(() => {
    const asked = index;
    if (!format) return;
    previewTable(actionId, asked, 0).then(
      (page) => page && asked === index && (parsed = asked),
      () => (parsed = undefined),
    );
  });

  async function choose(next: number) {
    index = next;
    if (isImage(files[next])) chosen = "image";
    await tick();
    await viewer.showSection(next);
  }
</script>

<Viewer {actionId} {preview} {views} bind:chosen bind:this={viewer}>
  {#snippet subject()}
    {#if file && files.length === 1}
      <FileTitle {file} />
      <FileNotes {file} drawn={views[0]?.id === "image"} />
    {:else}
      <b class="caption">{t("preview-file-count", { count: files.length })}</b>
      <Counts added={total("added")} removed={total("removed")} />
      {#each tally as [kind, count] (kind)}
        <span class="tally muted">{t(`preview-tally-${kind}`, { count })}</span>
      {/each}
    {/if}
  {/snippet}
  {#snippet above()}
    {#if files.length > 1}<FileList {files} chosen={index} onchoose={choose} />{/if}
  {/snippet}
  {#key index}
    {#if file && isImage(file)}
      <Images {actionId} {index} {file} />
    {:else if format}
      <TableView {actionId} {index} {format} />
    {/if}
  {/key}
</Viewer>

<style>
  .tally {
    margin-left: 12px;
  }
</style>
