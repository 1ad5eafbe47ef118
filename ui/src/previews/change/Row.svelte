<!-- One field of one target. Long text takes a second line of the table. -->
<script lang="ts">
  import type { ChangeCell } from "../../bindings/ChangeCell";
  import type { ChangeRow } from "../../bindings/ChangeRow";
  import type { Piece } from "../../bindings/Piece";
  import type { RowNote } from "../../bindings/RowNote";
  import type { Draft } from "../../edit/draft.svelte";
  import TextEditor from "../../edit/TextEditor.svelte";
  import { t } from "../../lib/i18n";
  import Revealed from "../Revealed.svelte";
  import MoveTag from "./MoveTag.svelte";
  import Note from "./Note.svelte";
  import type { Columns } from "./Rows.svelte";
  import Text from "./Text.svelte";

  interface Props {
    row: ChangeRow;
    columns: Columns;
    /** Only while the change can be edited. */
    cell?: ChangeCell;
    note?: RowNote;
    draft: Draft;
    editing: boolean;
    focus: boolean;
    onpick: () => void;
    ontick: () => void;
  }

  let { row, columns, cell, note, draft, editing, focus, onpick, ontick }: Props = $props();

  const words = (pieces: Piece[]) => pieces.map(({ text }) => text).join("");
  const name = $derived(
    t("change-value-of", { field: words(row.field), target: words(row.label ?? row.target) }),
  );
  const tick = $derived(cell?.tick ?? null);
  const [slot, proposed] = $derived(cell?.value ?? []);
  const typed = $derived(editing && slot !== undefined ? draft.typed(slot) : undefined);
  const leftOut = $derived(editing && tick !== null && !draft.isTicked(tick));
  const prose = $derived(row.prose || (editing && !!cell?.prose));
  /** Its figures are those of what was proposed. */
  const outdated = $derived(leftOut || typed !== undefined);

  function type(text: string) {
    if (slot !== undefined && proposed) draft.type(slot, text, proposed.text);
  }

  function setTick(ticked: boolean) {
    if (tick === null) return;
    ontick();
    draft.tick(tick, ticked);
    draft.open = true;
  }

  function retype() {
    onpick();
    draft.open = true;
  }

  function takeFocus(input: HTMLInputElement) {
    if (!focus) return;
    input.focus();
    input.select();
  }
</script>

{#snippet unit()}
  {#if row.currency}<span class="unit"><Revealed pieces={row.currency} /></span>{/if}
{/snippet}

<tbody class={{ leftOut, prose }} data-testid="change-row" data-target={words(row.target)}>
  <tr>
    {#if columns.ticks}
      <td>
        {#if tick !== null}
          <input
            type="checkbox"
            aria-label={t("edit-keep", { name })}
            bind:checked={() => !leftOut, setTick}
          />
        {/if}
      </td>
    {/if}
    <th scope="row" class="selectable">
      <span class="label"><Revealed pieces={row.label ?? row.target} /></span>
      {#if row.new}<span class="tag tone-good">{t("change-new")}</span>{/if}
      {#if row.over}<span class="tag tone-danger">{t("change-over")}</span>{/if}
      {#if leftOut}
        <span class="tag tone-neutral">{t("edit-left-out")}</span>
      {:else if typed !== undefined}
        <span class="tag tone-good">{t("edit-edited")}</span>
      {/if}
      {#if row.label}<p class="aside mono"><Revealed pieces={row.target} /></p>{/if}
      {#if note}<Note {note} />{/if}
    </th>
    {#if columns.fields}<td class="muted name"><Revealed pieces={row.field} /></td>{/if}
    {#if prose}
      <td colspan="4"></td>
    {:else}
      <td class="figure muted selectable"><Text value={row.before} /></td>
      <td class="figure after">
        {#if editing && proposed}
          <input
            type="text"
            class={["field", { edited: typed !== undefined }]}
            style:width="{Math.max(typed?.length ?? 0, proposed.text.length, 7) + 3}ch"
            aria-label={name}
            title={t("change-proposed", { value: proposed.text })}
            autocomplete="off"
            spellcheck="false"
            disabled={leftOut}
            bind:value={() => typed ?? proposed.text, type}
            {@attach takeFocus}
          />{@render unit()}
        {:else if proposed}
          <button tabindex="-1" title={t("change-retype")} onclick={retype}>
            <Text value={row.after} />
          </button>{@render unit()}
        {:else}
          <span class="selectable"><Text value={row.after} /></span>{@render unit()}
        {/if}
      </td>
      {#if columns.moves}
        <td class="figure">
          {#if row.moved && !outdated}<MoveTag moved={row.moved} over={row.over} />{/if}
        </td>
      {/if}
      {#if columns.margins}
        <td class="figure" data-testid="margin">
          {#if row.margin && !outdated}
            {#if row.margin.before}<span class="aside was">
                {t("change-percent", { value: words(row.margin.before) })} →
              </span>{/if}<span class={{ loss: row.margin.is_loss }}>
              {t("change-percent", { value: words(row.margin.after) })}
            </span>
          {/if}
        </td>
      {/if}
    {/if}
  </tr>
  {#if prose}
    <tr>
      <td colspan="7" class="texts">
        <div class="sides selectable">
          {#if row.before}
            <div class="side removed">
              <b class="aside">{t("change-before")}</b><Text value={row.before} />
            </div>
          {/if}
          {#if editing && proposed}
            <div inert={leftOut}>
              <TextEditor
                {...proposed}
                {focus}
                text={typed ?? proposed.text}
                label={name}
                look="prose"
                onchange={type}
              />
            </div>
          {:else}
            <div class="side added">
              <b class="aside">{t("change-after")}</b><Text value={row.after} />
            </div>
          {/if}
        </div>
      </td>
    </tr>
  {/if}
</tbody>

<style>
  tr:last-child > * {
    border-bottom: 1px solid var(--border);
  }

  th {
    min-width: 17ch;
  }

  /* Clear of the heading that stays on top. */
  input {
    scroll-margin-block: 48px 12px;
  }

  .label {
    margin-right: 4px;
    font-weight: 500;
  }

  .name :global(.revealed) {
    overflow-wrap: break-word;
  }

  .leftOut .label {
    color: var(--text-muted);
    text-decoration: line-through;
  }

  [type="checkbox"] {
    display: block;
    width: 15px;
    height: 15px;
    accent-color: var(--accent);
  }

  .after {
    font-weight: 600;
  }

  button {
    margin: -3px -4px;
    padding: 3px 4px;
    border: 0;
    border-radius: var(--radius-sm);
    background: none;
    cursor: text;
  }

  tbody:hover button {
    box-shadow: inset 0 0 0 1px var(--border-strong);
  }

  .field {
    max-width: 36ch;
    height: 28px;
    margin-block: -4px;
    padding: 0 7px;
    text-align: right;
  }

  .field:disabled {
    border-color: var(--border);
    background: var(--surface-sunken);
    color: var(--text-muted);
  }

  .edited {
    border-color: var(--accent);
  }

  .was {
    margin-right: 4px;
  }

  @container (width < 560px) {
    th {
      min-width: 13ch;
    }

    .was {
      display: block;
      margin-right: 0;
    }
  }

  .loss {
    color: var(--danger);
    font-weight: 600;
  }

  tbody td.texts {
    padding-block: 0 10px;
  }

  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr));
    gap: 6px;
  }

  .side {
    padding: 6px 10px 8px;
    border-radius: var(--radius);
  }

  .side b {
    display: block;
  }

  .removed {
    --marked: var(--diff-remove-strong);
    background: var(--diff-remove-bg);
  }

  .added {
    --marked: var(--diff-add-strong);
    background: var(--diff-add-bg);
  }
</style>
