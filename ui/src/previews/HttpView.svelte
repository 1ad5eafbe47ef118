<!-- An HTTP request as it will go out, but for the credential. -->
<script lang="ts">
  import KeyRound from "icons/key-round";
  import type { HttpPreview } from "../bindings/HttpPreview";
  import type { Preview } from "../bindings/Preview";
  import { t } from "../lib/i18n";
  import Headers from "./Headers.svelte";
  import Pane from "./Pane.svelte";
  import Revealed from "./Revealed.svelte";
  import Viewer from "./Viewer.svelte";

  interface Props {
    actionId: string;
    preview: Preview;
    request: HttpPreview;
  }

  let { actionId, preview, request }: Props = $props();

  const tone = $derived(request.method === "DELETE" ? "danger" : "neutral");
  const hasBody = $derived(request.fields !== null || request.text !== null);
  const views = $derived(
    (["fields", "text", "arguments"] as const).flatMap((id) => {
      const sheet = request[id];
      return sheet === null ? [] : [{ id, sheet, label: t(`preview-view-${id}`) }];
    }),
  );
</script>

<Pane
  label={t("preview-request")}
  style="flex: none; max-height: 55%; border-bottom: 1px solid var(--border)"
  data-testid="request"
>
  <div class="stack">
    <p class="target">
      <span class="tag tone-{tone}">{request.method}</span>
      <span class="mono selectable"><Revealed pieces={request.url} /></span>
    </p>
    <Headers headers={request.headers} />
    <p class="remark tone-neutral">
      <KeyRound size={13} />
      <span>
        {t(request.gate_sends ? "preview-credential" : "preview-no-credential")}
        <b><Revealed pieces={request.endpoint} /></b>
      </span>
    </p>
  </div>
</Pane>
<Viewer {actionId} {preview} {views}>
  {#snippet subject()}
    <b class="caption">{t(hasBody ? "preview-body" : "preview-no-body")}</b>
  {/snippet}
</Viewer>

<style>
  .stack {
    gap: 8px;
  }

  .target {
    display: flex;
    align-items: baseline;
    gap: 10px;
  }

  .tag:not(.tone-danger) {
    color: var(--text);
  }
</style>
