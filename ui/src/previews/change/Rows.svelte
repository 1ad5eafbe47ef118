<!-- The table of before and after, with its totals. -->
<script lang="ts" module>
  export interface Columns {
    ticks: boolean;
    fields: boolean;
    moves: boolean;
    margins: boolean;
  }
</script>

<script lang="ts">
  import type { ChangePreview } from "../../bindings/ChangePreview";
  import type { ChangeStanding } from "../../bindings/ChangeStanding";
  import type { Draft } from "../../edit/draft.svelte";
  import { t } from "../../lib/i18n";
  import Revealed from "../Revealed.svelte";
  import MoveTag from "./MoveTag.svelte";
  import Row from "./Row.svelte";

  /** More than a screenful. */
  const ROWS_AT_ONCE = 30;

  interface Props {
    change: ChangePreview;
    notes: ChangeStanding["notes"];
    draft: Draft;
    editable: boolean;
    focus: boolean;
  }

  let { change, notes, draft, editable, focus }: Props = $props();

  let reached = $state(ROWS_AT_ONCE);
  /** The row whose value was clicked, or null once a tick has opened the editor. */
  let picked = $state<number | null>();
  const editing = $derived(draft.open);
  /** Such a row comes first, however long the table is. */
  const wentWrong = (number: number) =>
    !["applied", "overlaps", undefined].includes(notes[number]?.type);
  const listed = $derived(
    change.rows
      .map((row, number) => ({ row, number }))
      .filter(({ row, number }) => editing || !row.featured || notes[number])
      .sort((one, other) => Number(wentWrong(other.number)) - Number(wentWrong(one.number))),
  );
  const firstTypable = $derived(change.cells.findIndex((cell) => cell.value));
  const focused = $derived(picked === undefined && focus ? firstTypable : picked);
  const drawn = $derived(
    Math.max(reached, listed.findIndex(({ number }) => number === focused) + 1),
  );
  /** Its end moves away as it is drawn, so its totals come first. */
  const long = $derived(listed.length > ROWS_AT_ONCE);
  const outdated = $derived(editing && draft.changed);
  const columns: Columns = $derived({
    ticks: editable && new Set(change.cells.flatMap(({ tick }) => tick ?? [])).size > 1,
    fields: new Set(change.rows.map(({ field }) => JSON.stringify(field))).size > 1,
    moves: change.rows.some((row) => row.moved),
    margins: change.rows.some((row) => row.margin),
  });
  const field = $derived(change.rows[0]?.field ?? []);

  $effect(() => {
    if (!editing) picked = undefined;
  });

  const drawMore = () => (reached = drawn + ROWS_AT_ONCE);

  function drawMoreWhenNear(end: HTMLElement) {
    // Watching anew notices an end that is still near.
    void drawn;
    const watcher = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && drawMore(),
      { root: end.closest(".pane"), rootMargin: "400px 0px" },
    );
    watcher.observe(end);
    return () => watcher.disconnect();
  }

  /** The arrow keys and Enter go up and down a column. */
  function onkeydown({ key, target, ctrlKey, metaKey, currentTarget }: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 1 }[key];
    if (!step || ctrlKey || metaKey || !(target instanceof HTMLInputElement)) return false;
    const column = `input[type='${target.type}']:enabled`;
    const inputs = [...(currentTarget as HTMLElement).querySelectorAll<HTMLInputElement>(column)];
    const next = inputs[inputs.indexOf(target) + step];
    next?.focus();
    next?.select();
    return true;
  }

  function steer(table: HTMLElement) {
    table.addEventListener("keydown", (event) => onkeydown(event) && event.preventDefault());
  }
</script>

{#snippet totals()}
  {#each change.totals as total, index (index)}
    <tr class={["total selectable", { outdated }]} data-testid="change-total">
      {#if columns.ticks}<td></td>{/if}
      <th scope="row">{t("change-total", { count: total.count })}</th>
      {#if columns.fields}<td class="muted"><Revealed pieces={total.field} /></td>{/if}
      <td class="figure muted">{total.before}</td>
      <td class="figure">
        <b>{total.after}</b><span class="unit"><Revealed pieces={total.currency} /></span>
      </td>
      {#if columns.moves}
        <td class="figure">
          {#if total.moved}<MoveTag moved={total.moved} />{/if}
        </td>
      {/if}
      {#if columns.margins}<td></td>{/if}
    </tr>
  {/each}
{/snippet}

{#if listed.length > 0}
  <div>
    {#if editing}<p class="muted hint">{t("change-editing")}</p>{/if}
    <table aria-label={t("change-rows")} {@attach steer}>
      <thead>
        <tr>
          {#if columns.ticks}
            <th class="narrow"><span class="visually-hidden">{t("change-include")}</span></th>
          {/if}
          <th>{t("change-target")}</th>
          {#if columns.fields}<th>{t("change-field")}</th>{/if}
          <th class="figure">
            {#if !columns.fields}<span class="name">
                <Revealed pieces={field} />
              </span>{/if}{t("change-before")}
          </th>
          <th class="figure">{t("change-after")}</th>
          {#if columns.moves}<th class="figure">{t("change-move")}</th>{/if}
          {#if columns.margins}<th class="figure">{t("change-margin")}</th>{/if}
        </tr>
      </thead>
      {#if long}<tbody>{@render totals()}</tbody>{/if}
      {#each listed.slice(0, drawn) as { row, number } (number)}
        <Row
          {row}
          {columns}
          {draft}
          {editing}
          cell={editable || editing ? change.cells[number] : undefined}
          note={notes[number]}
          focus={number === focused}
          onpick={() => (picked = number)}
          ontick={() => (picked = null)}
        />
      {/each}
      <tfoot>
        {#if listed.length > drawn}
          <tr>
            <td colspan="7">
              <button class="button" onclick={drawMore} {@attach drawMoreWhenNear}>
                {t("change-more-rows", { count: listed.length - drawn })}
              </button>
            </td>
          </tr>
        {/if}
        {#if !long}{@render totals()}{/if}
      </tfoot>
    </table>
  </div>
{/if}

<style>
  .hint {
    margin-bottom: 6px;
    font-size: var(--text-sm);
  }

  thead th {
    position: sticky;
    z-index: 1;
    top: 0;
    background: var(--surface);
  }

  .narrow {
    width: 1px;
  }

  .name {
    display: inline-block;
    margin-right: 6px;
    color: var(--text);
    font-weight: 600;
  }

  .name::first-letter {
    text-transform: uppercase;
  }

  .total {
    background: var(--surface-sunken);
  }

  /* It keeps its room, so that no row moves under the caret. */
  .outdated {
    visibility: hidden;
  }

  b {
    font-weight: 600;
  }
</style>
