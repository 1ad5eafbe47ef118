<!-- A command: where it runs, its whole text, and the simple commands in it. -->
<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import type { CommandPreview } from "../bindings/CommandPreview";
  import type { Preview } from "../bindings/Preview";
  import { t } from "../lib/i18n";
  import Pane from "./Pane.svelte";
  import Revealed from "./Revealed.svelte";
  import Viewer from "./Viewer.svelte";

  interface Props {
    actionId: string;
    preview: Preview;
    command: CommandPreview;
    onseen: () => void;
  }

  let { actionId, preview, command, onseen }: Props = $props();

  const MAX_INDENT = 4;

  const { steps, step_count, unparsed_line, time_limit_seconds: seconds } = $derived(command);
  const hasLines = $derived((preview.sheets[0]?.last_line ?? 0) > 1);
  /** A list of one would only repeat the text. */
  const listed = $derived(
    step_count > 1 || hasLines || unparsed_line !== null || steps.some((step) => step.opaque),
  );
  const views = [{ id: "text", label: t("preview-rows-command"), sheet: 0 }];
</script>

<Viewer {actionId} {preview} {views} {onseen} snug={listed}>
  {#snippet subject()}
    <div class="place" data-testid="command-place">
      <span>
        <b class="caption">{t("preview-folder")}</b>
        {#if command.folder}
          <span class="mono selectable"><Revealed path pieces={command.folder} /></span>
        {:else}
          <span class="muted">{t("preview-folder-unknown")}</span>
        {/if}
      </span>
      {#if seconds !== null}
        <span>
          <b class="caption">{t("preview-time-limit")}</b>
          {seconds % 60 === 0
            ? t("preview-minutes", { count: seconds / 60 })
            : t("preview-seconds", { count: seconds })}
        </span>
      {/if}
      {#if command.direct}<span class="muted">{t("preview-no-shell")}</span>{/if}
    </div>
  {/snippet}
</Viewer>
{#if listed}
  <Pane
    label={t("preview-steps")}
    style="flex: 1 1 0; min-height: 40%; border-top: 1px solid var(--border)"
    data-testid="steps"
  >
    {#if step_count > 0}<b class="caption">{t("preview-step-count", { count: step_count })}</b>{/if}
    {#if unparsed_line !== null}
      <p class="remark tone-warning">
        <TriangleAlert size={13} />{t("preview-unparsed", { line: unparsed_line })}
      </p>
    {/if}
    <ol>
      {#each steps as step, index (index)}
        <li data-testid="step">
          <span class="joint muted">
            {t(`preview-joint-${step.joint ?? (index === 0 ? "first" : "next")}`)}
          </span>
          <div class="grow" style:margin-left="{Math.min(step.depth, MAX_INDENT) * 16}px">
            <code class="mono selectable">
              {#each step.words as word, place (place)}
                {place > 0 ? " " : ""}<span class={word.role}><Revealed pieces={word.text} /></span>
              {/each}
            </code>
            {#if step.opaque}
              <p class="remark tone-warning"><TriangleAlert size={13} />{t("preview-opaque")}</p>
            {/if}
          </div>
          {#if hasLines}<span class="muted">
              {t("preview-step-line", { line: step.line })}
            </span>{/if}
        </li>
      {/each}
    </ol>
    {#if step_count > steps.length}
      <p class="remark tone-warning">
        <TriangleAlert size={13} />{t("preview-more-steps", { count: step_count - steps.length })}
      </p>
    {/if}
  </Pane>
{/if}

<style>
  .place {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 20px;
  }

  ol {
    margin-top: 4px;
    padding: 0;
    font-size: var(--text-sm);
    list-style: none;
  }

  li {
    display: flex;
    align-items: baseline;
    gap: 12px;
    padding: 5px 0;
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .joint {
    flex: none;
    width: 92px;
  }

  .program {
    color: var(--syntax-function);
    font-weight: 700;
  }

  .assignment {
    color: var(--syntax-string);
  }

  .redirect {
    color: var(--syntax-keyword);
  }
</style>
