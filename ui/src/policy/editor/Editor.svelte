<!-- Edits the policy. The only way to save leads through the backtest. -->
<script lang="ts">
  import CircleAlert from "icons/circle-alert";
  import CircleCheck from "icons/circle-check";
  import type { DraftCheck } from "../../bindings/DraftCheck";
  import type { RulesView } from "../../bindings/RulesView";
  import { Call, Reload } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { retell } from "../../lib/said";
  import Choice from "../../setup/settings/Choice.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import type { PolicyDraft } from "./draft.svelte";
  import Overtaken from "./Overtaken.svelte";
  import PolicyText from "./PolicyText.svelte";
  import Review from "./Review.svelte";
  import TryCommand from "./TryCommand.svelte";

  /** A word is not called a mistake while it is still being typed. */
  const TYPING_PAUSE_MS = 250;

  interface Props {
    view: RulesView;
    draft: PolicyDraft;
    agents: string[];
    reload: () => Promise<void>;
  }

  let { view, draft, agents, reload }: Props = $props();

  let editor: { goTo: (line: number) => void };
  let checked = $state.raw<DraftCheck & { text: string }>();
  let reviewing = $state.raw<{ text: string; replaces: string }>();
  let savedText = $state<string>();
  const text = $derived(draft.text);
  const mistakes = $derived(
    (checked?.mistakes ?? []).map(({ line, message }) => ({ line, message: retell(message) })),
  );
  const sound = $derived(checked?.text === text && mistakes.length === 0);
  const canReview = $derived(sound && draft.unsaved && !draft.overtaken);
  const choosing = new Call();
  const checking = new Reload(async () => {
    const asked = text;
    const check = await ipc.checkPolicy(asked);
    if (asked === text) checked = { ...check, text: asked };
  });

  export const goTo = (line: number) => editor.goTo(line);

  void checking.request();
  $effect(() => {
    void text;
    const timer = setTimeout(() => checking.request(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });

  const choose = (preset: string) =>
    choosing.run(async () => {
      draft.type(await ipc.choosePreset(text, preset));
      await checking.request();
    });

  function review() {
    if (canReview) reviewing = { text, replaces: draft.replaces };
  }

  async function onsaved() {
    savedText = reviewing?.text;
    await reload();
    draft.drop();
    reviewing = undefined;
  }

  async function onkeydown(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    await checking.request();
    review();
  }
</script>

<div class="editor stack" role="presentation" {onkeydown}>
  {#if draft.overtaken}<Overtaken {draft} inForce={view.policy.text} />{/if}
  <div>
    <Choice
      label={t("rules-preset")}
      options={view.presets}
      describe={(preset) => t(`rules-preset-${preset}`)}
      testid="preset"
      bind:value={() => checked?.preset ?? "", choose}
    />
    <p class="rules-small">
      {t(checked?.preset ? `rules-preset-${checked.preset}-about` : "rules-preset-none")}
    </p>
  </div>
  <PolicyText
    {text}
    hidden={view.policy.hidden}
    {mistakes}
    onchange={(typed) => draft.type(typed)}
    bind:this={editor}
  />
  <TryCommand text={mistakes.length === 0 ? checked?.text : undefined} {agents} />
  <ErrorNote problem={checking.problem ?? choosing.problem} />
  <div class="line">
    <p
      class="status line grow tone-{mistakes.length ? 'danger' : 'good'}"
      role="status"
      aria-busy={checked?.text !== text}
      data-testid="draft-status"
    >
      {#if mistakes[0]}
        {const first = $derived(mistakes[0])}
        <CircleAlert size={15} />
        <button class="link" onclick={() => goTo(first.line)}>
          {t("rules-mistakes", { count: mistakes.length, ...first })}
        </button>
      {:else if draft.unsaved}
        <CircleCheck size={15} />{t("rules-sound")}
      {:else}
        <CircleCheck size={15} />{t(savedText === text ? "rules-saved" : "rules-unchanged")}
      {/if}
    </p>
    {#if draft.unsaved}
      <button
        class="button"
        title={t("rules-drop-about")}
        data-testid="draft-drop"
        onclick={() => draft.drop()}
      >
        {t("rules-drop")}
      </button>
    {/if}
    <button
      class="button primary"
      disabled={!canReview}
      aria-keyshortcuts="Control+Enter"
      data-testid="draft-review"
      onclick={review}
    >
      {t("rules-review")}
    </button>
  </div>
  {#if view.file}
    <p class="rules-small clipped selectable" title={view.file}>
      {t("rules-file", { path: view.file })}
    </p>
  {/if}
</div>

{#if reviewing}<Review {...reviewing} {onsaved} onclose={() => (reviewing = undefined)} />{/if}

<style>
  .editor {
    flex: 1;
    gap: 10px;
  }

  .status {
    gap: 6px;
    color: var(--tone);
  }

  .link {
    max-height: 4.35em;
    overflow: hidden;
    text-align: left;
    overflow-wrap: anywhere;
  }
</style>
