<!-- A business change as its backend describes it. An edit is made in its rows. -->
<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import { untrack } from "svelte";
  import type { Card } from "../../bindings/Card";
  import type { ChangePreview } from "../../bindings/ChangePreview";
  import type { ChangeStanding } from "../../bindings/ChangeStanding";
  import type { Preview } from "../../bindings/Preview";
  import type { Draft } from "../../edit/draft.svelte";
  import { Reload } from "../../lib/call.svelte";
  import { t } from "../../lib/i18n";
  import * as ipc from "../../lib/ipc";
  import { retell } from "../../lib/said";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import Pane from "../Pane.svelte";
  import Revealed from "../Revealed.svelte";
  import Viewer from "../Viewer.svelte";
  import Gauges from "./Gauges.svelte";
  import Order from "./Order.svelte";
  import Post from "./Post.svelte";
  import Refund from "./Refund.svelte";
  import Rows from "./Rows.svelte";
  import "./change.css";

  interface Props {
    card: Card;
    preview: Preview;
    change: ChangePreview;
    draft: Draft;
    /** The operator asked for the editor, so its first field takes the keys. */
    focus: boolean;
  }

  let { card, draft, focus, ...first }: Props = $props();

  // These follow from the card's hash, so a card that is read again need not draw them again.
  const { preview, change } = untrack(() => ({ ...first }));
  const actionId = untrack(() => card.entry.id);
  const { feature } = change;
  const views = [
    { id: "change" },
    { id: "input", sheet: change.input },
    { id: "description", sheet: change.description },
  ].map((view) => ({ ...view, label: t(`change-view-${view.id}`) }));

  let chosen = $state("change");
  let standing = $state.raw<ChangeStanding>();
  const reading = new Reload(async () => void (standing = await ipc.changeStanding(actionId)));
  /** Once it is decided, how near it came no longer matters. */
  const gauged = $derived(
    change.gauges.length > 0 && ["staged", "refused"].includes(card.entry.state),
  );
  const editing = $derived(draft.open);

  $effect(() => {
    void card;
    untrack(() => void reading.request());
  });

  $effect(() => {
    if (editing) chosen = "change";
  });
</script>

<div class="change" data-testid="change" aria-busy={!standing && !reading.problem}>
  <Viewer {actionId} {preview} {views} bind:chosen>
    {#snippet subject()}
      <b class="caption">{t(`change-about-${chosen}`)}</b>
      <span class="mono selectable">{change.kind}</span>
    {/snippet}
    <Pane label={t("change-region")} style="flex: 1; padding: 0">
      <div class="parts">
        <ErrorNote problem={reading.problem} />
        {#if standing?.undescribed}
          <p class="remark tone-warning selectable" data-testid="change-undescribed">
            <TriangleAlert size={13} />{t("change-undescribed", {
              cause: retell(standing.undescribed),
            })}
          </p>
        {/if}
        {#if !editing}
          {#if gauged && !feature}<Gauges gauges={change.gauges} />{/if}
          {#if feature?.type === "order"}
            <Order order={feature} cap={standing?.cap ?? null} />
          {:else if feature?.type === "refund"}
            <Refund refund={feature} />
          {:else if feature?.type === "post"}
            <Post post={feature} />
          {/if}
        {/if}
        <Rows {change} {draft} {focus} notes={standing?.notes ?? {}} editable={card.choices.edit} />
        {#if gauged && feature && !editing}<Gauges gauges={change.gauges} />{/if}
        {#if change.extras.length > 0}
          <div data-testid="change-extras">
            <h2>{t("change-extras")}</h2>
            <dl class="facts selectable">
              {#each change.extras as { path, value }, index (index)}
                <dt class="mono"><Revealed pieces={path} /></dt>
                <dd><Revealed pieces={value} /></dd>
              {/each}
            </dl>
            {#if change.extra_count > change.extras.length}
              <button class="link" onclick={() => (chosen = "input")}>
                {t("change-more-extras", { count: change.extra_count - change.extras.length })}
              </button>
            {/if}
          </div>
        {/if}
      </div>
    </Pane>
  </Viewer>
</div>

<style>
  .change {
    display: flex;
    flex-direction: column;
    height: 100%;
    container-type: inline-size;
  }

  .parts {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 18px;
    max-width: 1040px;
    padding: 16px;
  }

  dt {
    font-size: var(--text-sm);
  }
</style>
