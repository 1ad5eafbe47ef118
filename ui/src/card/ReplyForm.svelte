<!-- The form only stages the reply, which is then approved like any other request. -->
<script lang="ts">
  import { isComposing } from "../lib/composing";
  import { takeFocus } from "../lib/focus";
  import { t } from "../lib/i18n";
  import { submits } from "../lib/submits";

  interface Props {
    busy: boolean;
    onreply: (message: string) => void;
    oncancel: () => void;
  }

  let { busy, onreply, oncancel }: Props = $props();

  let message = $state("");
  const ready = $derived(!busy && message.trim() !== "");

  function send() {
    if (ready) onreply(message);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    send();
  }
</script>

<svelte:window onkeydown={({ key }) => key === "Escape" && oncancel()} />

<div class="stack" {@attach submits(send)}>
  <textarea
    class="field"
    rows="3"
    aria-label={t("respond-message")}
    placeholder={t("respond-message")}
    aria-describedby="respond-about"
    data-testid="respond-message"
    bind:value={message}
    {onkeydown}
    {@attach takeFocus}></textarea>
  <div class="line">
    <p id="respond-about" class="grow muted">{t("respond-about")}</p>
    <button class="button" type="button" onclick={oncancel}>{t("cancel")}</button>
    <button class="button primary" disabled={!ready} data-testid="respond-confirm">
      {t("respond-review")}<kbd aria-hidden="true">↵</kbd>
    </button>
  </div>
</div>

<style>
  textarea {
    height: auto;
    padding-block: 6px;
    font: inherit;
    resize: none;
  }
</style>
