<!-- The form's only action is to discard, whatever is typed in it. -->
<script lang="ts">
  import { takeFocus } from "../lib/focus";
  import { t } from "../lib/i18n";
  import { submits } from "../lib/submits";

  interface Props {
    busy: boolean;
    ondiscard: (reason: string) => void;
    oncancel: () => void;
  }

  let { busy, ondiscard, oncancel }: Props = $props();

  let reason = $state("");
</script>

<svelte:window onkeydown={({ key }) => key === "Escape" && oncancel()} />

<div class="line" {@attach submits(() => ondiscard(reason))}>
  <input
    class="field"
    aria-label={t("discard-reason")}
    placeholder={t("discard-reason")}
    data-testid="discard-reason"
    bind:value={reason}
    {@attach takeFocus}
  />
  <button class="button" type="button" onclick={oncancel}>{t("cancel")}</button>
  <button class="button danger" disabled={busy} data-testid="discard-confirm">
    {t("discard")}<kbd aria-hidden="true">↵</kbd>
  </button>
</div>
