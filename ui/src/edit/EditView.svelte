<!-- The editor in the preview's place. All that it can do is stage a new action for review. -->
<script lang="ts">
  import { onMount } from "svelte";
  import type { Card } from "../bindings/Card";
  import type { EditStart } from "../bindings/EditStart";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import type { Draft } from "./draft.svelte";
  import FilesEditor from "./FilesEditor.svelte";
  import FormEditor from "./FormEditor.svelte";

  interface Props {
    card: Card;
    draft: Draft;
    /** Not for a draft that was come upon while moving through the list. */
    focus: boolean;
    /** The preview itself takes the edit, so only the bar is drawn. */
    inPlace: boolean;
    onstaged: (id: string) => void;
  }

  let { card, draft, focus, inPlace, onstaged }: Props = $props();

  const call = new Call();
  let start = $state.raw<EditStart | null>(null);
  const canReview = $derived(start !== null && !call.busy && card.choices.edit);

  onMount(() => {
    if (inPlace) start = { type: "change" };
    else void call.run(async () => (start = await ipc.editStart(card)));
  });

  const back = () => (draft.open = false);
  const review = () =>
    call.run(async () => {
      if (!start) return;
      const [staged, show] = [draft, onstaged];
      const id = await ipc.edit(card, staged.toEdit(start.type));
      staged.drop();
      show(id);
    });

  useShortcuts(() => [
    {
      id: "edit-review",
      label: t("edit-review"),
      group: "edit",
      keys: ["Ctrl+Enter"],
      enabled: canReview,
      whileTyping: true,
      run: review,
    },
    {
      id: "edit-back",
      label: t("edit-back-about"),
      group: "edit",
      keys: ["Escape"],
      whileTyping: true,
      run: back,
    },
  ]);
</script>

<section aria-label={t("edit-region")} hidden={inPlace} data-testid="editor">
  {#if start?.type === "files" && card.preview?.body.type === "files"}
    <FilesEditor {card} {draft} {focus} files={start.files} summaries={card.preview.body.files} />
  {:else if start?.type === "form"}
    <FormEditor {card} {draft} {focus} mail={start.mail} first={start.page} />
  {/if}
</section>
<footer class="stack card-bar">
  <ErrorNote problem={call.problem} />
  <div class="line">
    <span class="grow muted about">
      {t(card.choices.edit ? "edit-about" : "edit-too-late")}
    </span>
    <button class="button" aria-keyshortcuts="Escape" data-testid="edit-back" onclick={back}>
      {t("edit-back")}<kbd aria-hidden="true">{t("key-Escape")}</kbd>
    </button>
    <button
      class="button primary"
      disabled={!canReview}
      aria-keyshortcuts="Control+Enter"
      data-testid="edit-review"
      onclick={review}
    >
      {t("edit-review")}<kbd aria-hidden="true">{t("key-Control")} ↵</kbd>
    </button>
  </div>
</footer>

<style>
  section:not([hidden]) {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .about {
    font-size: var(--text-sm);
  }
</style>
