<!-- A mail as its recipients will get it, and what a look at it would miss. -->
<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import type { MailPreview } from "../../bindings/MailPreview";
  import type { Preview } from "../../bindings/Preview";
  import { t } from "../../lib/i18n";
  import Revealed from "../Revealed.svelte";
  import Viewer, { type View } from "../Viewer.svelte";
  import Envelope from "./Envelope.svelte";
  import Findings from "./Findings.svelte";
  import Frame from "./Frame.svelte";

  let { actionId, preview, mail }: { actionId: string; preview: Preview; mail: MailPreview } =
    $props();

  let chosen = $state<string>();
  /** The attachment that its view shows. */
  let opened = $state<number>();

  const attachment = $derived(
    mail.attachments[opened ?? mail.attachments.findIndex(({ sheet }) => sheet !== null)],
  );
  const views = $derived.by(() => {
    const view = (id: string, sheet?: number | null): View[] =>
      sheet === null ? [] : [{ id, sheet, label: t(`preview-view-${id}`) }];
    return [
      ...(mail.html === null ? [] : view("message")),
      ...view("plain", mail.text),
      ...view("source", mail.source),
      ...view("attachment", attachment?.sheet ?? null),
    ];
  });

  function onread(index: number) {
    opened = index;
    chosen = "attachment";
  }
</script>

<Envelope {mail} {onread} />
<Viewer {actionId} {preview} {views} bind:chosen>
  {#snippet subject()}
    {#if chosen === "attachment" && attachment}
      <span class="mono selectable"><Revealed pieces={attachment.name} /></span>
    {:else if mail.source !== null && mail.html === null}
      <p class="remark tone-warning"><TriangleAlert size={13} />{t("preview-mail-undrawn")}</p>
    {:else if mail.source !== null}
      <span class="muted">{t("preview-mail-two-parts")}</span>
    {:else}
      <b class="caption">{t("preview-view-plain")}</b>
    {/if}
  {/snippet}
  <Frame html={mail.html ?? ""} />
</Viewer>
<Findings {mail} />
