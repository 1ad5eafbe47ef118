<!-- A JSON file's changed fields or a CSV file's changed rows, a page at a time. -->
<script lang="ts">
  import ChevronLeft from "icons/chevron-left";
  import ChevronRight from "icons/chevron-right";
  import type { TableChange } from "../bindings/TableChange";
  import type { TableFormat } from "../bindings/TableFormat";
  import type { TablePage } from "../bindings/TablePage";
  import { t } from "../lib/i18n";
  import { asProblem, previewTable } from "../lib/ipc";
  import { retell } from "../lib/said";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import Pane from "./Pane.svelte";
  import Revealed from "./Revealed.svelte";
  import TableValue from "./TableValue.svelte";
  import Tool from "./Tool.svelte";

  let { actionId, index, format }: { actionId: string; index: number; format: TableFormat } =
    $props();

  const SIGNS = { added: "+", removed: "−", changed: "~" };

  let first = $state(0);
  let page = $state.raw<TablePage | null>();
  let failure = $state<string>();

  const paged = $derived(!!page && page.total > page.page_rows);

  $effect(() => {
    const asked = first;
    previewTable(actionId, index, asked).then(
      (answer) => asked === first && (page = answer),
      (error) => (failure = retell(asProblem(error).message)),
    );
  });

  function turn(by: number) {
    const next = first + by * (page?.page_rows ?? 0);
    if (next >= 0 && next < (page?.total ?? 0)) first = next;
  }

  useShortcuts(() =>
    [
      { id: "preview-next-rows", keys: ["n"], run: () => turn(1) },
      { id: "preview-previous-rows", keys: ["p"], run: () => turn(-1) },
    ].map((key) => ({ ...key, label: t(`${key.id}-shortcut`), group: "preview", enabled: paged })),
  );
</script>

{#snippet sign(change: TableChange)}
  {#if change !== "same"}
    <span class="sign {change}" role="img" aria-label={t(`preview-line-${change}`)}>
      {SIGNS[change]}
    </span>
  {/if}
{/snippet}

{#if failure !== undefined}
  <p class="pane" role="alert">{t("preview-failed", { reason: failure })}</p>
{:else if page}
  {#key page}
    <Pane label={t(`preview-view-${format}`)} style="flex: 1; padding: 0" data-testid="table">
      {#if page.title}<p class="title selectable"><TableValue value={page.title} /></p>{/if}
      {#if page.total > 0 || page.columns.length > 0}
        <table class={format}>
          <thead>
            <tr>
              {#if format === "json"}
                <th scope="col">{t("preview-table-field")}</th>
                <th scope="col">{t("preview-before")}</th>
                <th scope="col">{t("preview-after")}</th>
              {:else}
                <th scope="col">{t("preview-table-line")}</th>
                {#each page.columns as value, column (column)}
                  <th scope="col">{@render sign(value.change)}<TableValue {value} /></th>
                {/each}
              {/if}
            </tr>
          </thead>
          <tbody class="mono selectable">
            {#each page.rows as row, place (place)}
              {#if row.skipped > 0}
                <tr class="gap">
                  <td colspan={page.columns.length + 1}>
                    {t("preview-table-skipped", { count: row.skipped })}
                  </td>
                </tr>
              {/if}
              <tr class={row.change} data-change={row.change}>
                <th scope="row">{@render sign(row.change)}<Revealed pieces={row.label} /></th>
                {#each row.values as value, column (column)}
                  {#if format === "json"}
                    <td class={{ removed: value.before }}>
                      <Revealed pieces={value.before ?? []} />
                    </td>
                    <td class={{ added: value.after }}><Revealed pieces={value.after ?? []} /></td>
                  {:else if row.change === "added" || row.change === "removed"}
                    <td class={row.change}>
                      <Revealed pieces={value.after ?? value.before ?? []} />
                    </td>
                  {:else}
                    <td><TableValue {value} /></td>
                  {/if}
                {/each}
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
      {#if page.total === 0}<p class="title muted">{t(`preview-table-same-${format}`)}</p>{/if}
    </Pane>
  {/key}
  <div class="line foot muted">
    <span class="grow" data-testid="table-counts">
      {t(`preview-table-counts-${format}`, { ...page.counts })}
    </span>
    {#if paged}
      <span role="status">
        {t("preview-table-range", {
          first: page.first + 1,
          last: page.first + page.rows.length,
          count: page.total,
        })}
      </span>
      <Tool icon={ChevronLeft} label={t("preview-previous-rows")} onclick={() => turn(-1)} />
      <Tool icon={ChevronRight} label={t("preview-next-rows")} onclick={() => turn(1)} />
    {/if}
  </div>
{/if}

<style>
  .title {
    padding: 8px 16px;
  }

  table {
    min-width: 100%;
    border-spacing: 0;
    font-size: var(--text-sm);
  }

  .json {
    width: 100%;
    table-layout: fixed;
  }

  th,
  td {
    padding: 4px 10px;
    border-bottom: 1px solid var(--border);
    font-weight: inherit;
    text-align: left;
    vertical-align: top;
  }

  tr > * + * {
    border-left: 1px solid var(--border);
  }

  thead th {
    position: sticky;
    z-index: 1;
    top: 0;
    background: var(--surface-sunken);
    font-weight: 600;
  }

  tr > :first-child {
    position: relative;
    padding-left: 30px;
  }

  thead tr > :first-child {
    position: sticky;
  }

  .csv tr > :first-child {
    width: 1%;
    color: var(--text-muted);
    white-space: nowrap;
  }

  /* A wide table scrolls sideways rather than breaking every value. */
  .csv :global(.revealed) {
    display: inline-block;
    width: max-content;
    max-width: 44ch;
    vertical-align: top;
  }

  .sign {
    margin-right: 4px;
    font-weight: 700;
  }

  tbody .sign {
    position: absolute;
    left: 16px;
  }

  .sign.added {
    color: var(--diff-add);
  }

  .sign.removed {
    color: var(--diff-remove);
  }

  .sign.changed {
    color: var(--warning);
  }

  td.added {
    background: var(--diff-add-bg);
  }

  td.removed {
    background: var(--diff-remove-bg);
  }

  .gap td {
    padding-block: 1px;
    background: var(--surface-sunken);
    font-family: var(--font-ui);
  }

  .foot {
    flex: none;
    min-height: 31px;
    padding: 2px 8px 2px 16px;
    border-top: 1px solid var(--border);
    font-size: var(--text-sm);
  }
</style>
