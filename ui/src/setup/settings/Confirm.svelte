<!-- Says what a step will cost before it is taken. The focus starts on the way out. -->
<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import { Call } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import Callout from "../../widgets/Callout.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";

  interface Props {
    warning: string;
    verb: string;
    act: () => Promise<unknown>;
    onclose: () => void;
  }

  let { warning, verb, act, onclose }: Props = $props();

  const id = $props.id();
  const call = new Call();

  function borrowFocus(button: HTMLElement) {
    const opener = document.activeElement as HTMLElement | null;
    const section = button.closest<HTMLElement>("[role='tabpanel']");
    button.focus();
    return () => queueMicrotask(() => (opener?.isConnected ? opener : section)?.focus());
  }
</script>

<Callout tone="warning" icon={TriangleAlert} role="group" aria-labelledby={id}>
  <p {id} data-testid="confirm-warning">{warning}</p>
  <div class="line">
    <button
      class="button danger"
      type="button"
      data-testid="confirm"
      onclick={() => call.run(() => act().then(onclose))}
    >
      {verb}
    </button>
    <button class="button" type="button" onclick={onclose} {@attach borrowFocus}>
      {t("settings-cancel")}
    </button>
  </div>
</Callout>
<ErrorNote problem={call.problem} />

<style>
  .line {
    margin: 8px 0 4px;
  }
</style>
