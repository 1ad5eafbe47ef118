<!-- An action's preview. It fills the height that it is given. -->
<script lang="ts">
  import type { Preview } from "../bindings/Preview";
  import { t } from "../lib/i18n";
  import CommandView from "./CommandView.svelte";
  import FilesView from "./FilesView.svelte";
  import HttpView from "./HttpView.svelte";
  import MailView from "./mail/MailView.svelte";
  import ToolAbout from "./ToolAbout.svelte";
  import Viewer from "./Viewer.svelte";
  import "./colours.css";
  import "./parts.css";

  interface Props {
    actionId: string;
    preview: Preview;
    /** False until every row of a command has been on screen. True for anything else. */
    seen?: boolean;
  }

  let { actionId, preview, seen = $bindable() }: Props = $props();

  let seenId = $state<string>();

  const body = $derived(preview.body);

  $effect(() => {
    seen = body.type !== "command" || seenId === actionId;
  });
</script>

<!-- No row, fold or search outlives its action, even for a frame. -->
{#key actionId}
  <div class="preview">
    {#if body.type === "files"}
      <FilesView {actionId} {preview} files={body.files} />
    {:else if body.type === "command"}
      <CommandView {actionId} {preview} command={body} onseen={() => (seenId = actionId)} />
    {:else if body.type === "mail"}
      <MailView {actionId} {preview} mail={body} />
    {:else if body.type === "http"}
      <HttpView {actionId} {preview} request={body} />
    {:else if body.type === "fields"}
      {#if body.tool}<ToolAbout tool={body.tool} />{/if}
      <Viewer
        {actionId}
        {preview}
        views={[{ id: "fields", label: t("preview-rows-fields"), sheet: 0 }]}
      >
        {#snippet subject()}
          <b class="caption">{t("preview-fields")}</b>
          <span class="mono selectable">{body.kind}</span>
        {/snippet}
      </Viewer>
    {/if}
  </div>
{/key}

<style>
  .preview {
    display: flex;
    flex: 1;
    flex-direction: column;
    height: 100%;
    min-width: 0;
    min-height: 0;
    overflow-y: auto;
    background: var(--surface);
  }
</style>
