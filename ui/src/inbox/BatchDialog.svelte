<!-- A batch's summary, its confirmation, its progress and its outcomes. -->
<script lang="ts">
  import Check from "icons/check";
  import { ignoreRepeat, useArming } from "../lib/arming.svelte";
  import { takeFocus } from "../lib/focus";
  import { isRepeat } from "../lib/held";
  import { t } from "../lib/i18n";
  import { submits } from "../lib/submits";
  import Counts from "../previews/Counts.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import type { Batch } from "./batch.svelte";
  import BatchRow from "./BatchRow.svelte";
  import Modal from "./Modal.svelte";

  /** More than the dialog has room for. They are painted before the others are made. */
  const FIRST_ROWS = 16;
  /** Well before the dialog arms. */
  const OTHER_ROWS_AFTER_MS = 100;

  interface Props {
    batch: Batch;
    /** With the request to open next, if the operator chose one. */
    onclose: (open?: string) => void;
  }

  let { batch, onclose }: Props = $props();

  let reason = $state("");
  let drawn = $state(FIRST_ROWS);
  let body = $state<HTMLElement>();
  let reasonField = $state<HTMLElement>();
  const { decision, stage, included, leftOut, outcomes } = $derived(batch);
  const count = $derived(included.length);
  const troubled = $derived(stage === "done" ? batch.troubled : []);
  const rest = $derived(included.filter((item) => !troubled.includes(item)));
  const armed = useArming(() => stage === "summary" && count > 0);
  const onopen = $derived(stage === "running" ? undefined : onclose);
  const title = $derived.by(() => {
    if (stage === "reading") return t("batch-reading");
    if (stage !== "done") return t(`batch-title-${decision}`, { count });
    return t(`batch-done-${decision}`, { done: outcomes.size - troubled.length, count });
  });

  const total = (side: "added" | "removed") =>
    rest.reduce((sum, { gist }) => sum + (gist?.type === "files" ? gist[side] : 0), 0);

  function confirm() {
    if (!armed()) return;
    body?.focus();
    void batch.run(decision === "discard" ? reason : null);
  }

  function onkeydown(event: KeyboardEvent) {
    ignoreRepeat(event);
    const plain = !(isRepeat(event) || event.ctrlKey || event.metaKey || event.altKey);
    if (!plain || event.key !== "a" || decision !== "approve") return;
    event.preventDefault();
    confirm();
  }

  function onOpenAutoFocus(event: Event) {
    event.preventDefault();
    (reasonField ?? body)?.focus();
  }

  $effect(() => {
    if (stage === "summary") setTimeout(() => (drawn = Infinity), OTHER_ROWS_AFTER_MS);
    if (stage === "done") body?.scrollTo(0, 0);
  });
</script>

<Modal
  {title}
  width={680}
  held={stage === "running"}
  data-testid="batch"
  data-stage={stage}
  onclose={() => onclose()}
  {onkeydown}
  {onOpenAutoFocus}
>
  <!-- It scrolls, and the keyboard has to be able to reach it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="body" tabindex="0" aria-label={t("batch-summary")} bind:this={body}>
    <ErrorNote problem={batch.reading.problem} />
    {#if troubled.length}
      <h3>{t("batch-troubled", { count: troubled.length })}</h3>
      <ul data-testid="batch-troubled">
        {#each troubled as item (item.entry.id)}
          <BatchRow {item} outcome={outcomes.get(item.entry.id)} {onopen} />
        {/each}
      </ul>
    {/if}
    {#if leftOut.length}
      <h3>
        {t("batch-left-out", { count: leftOut.length })}
        {#if decision === "approve"}<span class="muted">{t("batch-left-out-about")}</span>{/if}
      </h3>
      <ul>
        {#each leftOut as item (item.entry.id)}<BatchRow out {item} {onopen} />{/each}
      </ul>
    {/if}
    {#if rest.length}
      <h3 class="line">
        <span class="grow">{t("batch-included", { count: rest.length })}</span>
        <Counts added={total("added")} removed={total("removed")} />
      </h3>
      <ul>
        {#each rest.slice(0, drawn) as item (item.entry.id)}
          {const outcome = $derived(outcomes.get(item.entry.id))}
          <BatchRow {item} {outcome} skipped={stage === "done" && !outcome} />
        {/each}
      </ul>
    {/if}
  </section>
  <p class="visually-hidden" role="status">{title}</p>
  <div class="modal-foot line" {@attach submits(confirm)}>
    {#if stage === "running"}
      <progress class="grow" aria-label={title} max={count} value={outcomes.size}></progress>
      <span class="muted">{t("batch-progress", { done: outcomes.size, count })}</span>
      <button
        class="button"
        type="button"
        disabled={batch.stopping}
        onclick={() => (batch.stopping = true)}
      >
        {t("batch-stop")}
      </button>
    {:else if stage === "done"}
      <span class="grow"></span>
      <button
        class="button"
        type="button"
        data-testid="batch-close"
        onclick={() => onclose()}
        {@attach takeFocus}
      >
        {t("close")}<kbd aria-hidden="true">↵</kbd>
      </button>
    {:else}
      {#if decision === "discard"}
        <input
          class="field"
          aria-label={t("batch-reason")}
          placeholder={t("batch-reason")}
          maxlength="4000"
          data-testid="batch-reason"
          bind:value={reason}
          bind:this={reasonField}
        />
      {:else}
        <span class="grow muted">{t("batch-one-mark-each")}</span>
      {/if}
      <button class="button" type="button" onclick={() => onclose()}>{t("cancel")}</button>
      <button
        class={["button", decision === "approve" ? "primary" : "danger"]}
        disabled={!armed()}
        aria-keyshortcuts={decision === "approve" ? "a" : undefined}
        data-testid="batch-confirm"
      >
        {#if decision === "approve"}<Check size={15} strokeWidth={2.5} />{/if}
        {t(`batch-confirm-${decision}`, { count })}
        <kbd aria-hidden="true">{decision === "approve" ? "A" : "↵"}</kbd>
      </button>
    {/if}
  </div>
</Modal>

<style>
  .body {
    min-height: 48px;
    padding: 0 20px 10px;
    overflow-y: auto;
    outline: none;
  }

  h3 {
    padding: 8px 0 6px;
    font-size: var(--text-sm);
    font-weight: 600;
  }

  h3 .muted {
    margin-left: 6px;
    font-weight: 400;
  }

  ul {
    margin-bottom: 6px;
    padding: 0;
  }

  progress {
    accent-color: var(--accent);
  }
</style>
