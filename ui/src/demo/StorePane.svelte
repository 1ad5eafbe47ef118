<script lang="ts">
  import Store from "icons/store";
  import { innerWidth } from "svelte/reactivity/window";
  import type { Shelf } from "../bindings/Shelf";
  import { t } from "../lib/i18n";

  const LINES_SHOWN = 4;
  /** Not a media query: on a busy machine, WebKitGTK can fail to apply one after a resize. */
  const ROOMY_WIDTH = 1150;

  let { shelves, said }: { shelves: Shelf[]; said: string[] } = $props();

  const reveal = (element: Element) => element.scrollIntoView({ block: "nearest" });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<section
  class={{ below: (innerWidth.current ?? 0) < ROOMY_WIDTH }}
  aria-label={t("store")}
  data-testid="store"
  tabindex="0"
>
  <header class="line">
    <Store size={16} />
    <h2>{t("store")}</h2>
  </header>
  <p class="muted live">{t("store-live")}</p>
  {#each shelves as { name, columns, rows } (name)}
    <table>
      <thead>
        <tr>
          <th scope="col">{t(`store-${name}`)}</th>
          {#each columns as column (column)}<th scope="col">{t(`store-${column}`)}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each rows as row (row.id)}
          <tr data-testid="store-row" data-id={row.id}>
            <th scope="row">
              {row.label}
              {#if row.new}<mark {@attach reveal}>{t("store-new")}</mark>{/if}
            </th>
            {#each row.values as { now, was }, index (index)}
              <td>
                {#if was === null}
                  {now}
                {:else}
                  {#key now}<mark {@attach reveal}>{now}</mark>{/key}
                  <s class="muted"><span class="visually-hidden">{t("store-was")}</span> {was}</s>
                {/if}
              </td>
            {/each}
          </tr>
        {:else}
          <tr><td class="muted" colspan={columns.length + 1}>{t("store-none")}</td></tr>
        {/each}
      </tbody>
    </table>
  {/each}
  <div class="said" role="log" aria-label={t("store-said")}>
    {#each said.slice(-LINES_SHOWN) as line, index (index)}<p>{line}</p>{/each}
  </div>
</section>

<style>
  section {
    position: relative;
    display: flex;
    flex-direction: column;
    grid-area: 2 / 3 / 4;
    width: clamp(270px, 21vw, 340px);
    padding: 14px;
    overflow-y: auto;
    border-left: 1px solid var(--border);
    outline-offset: -2px;
    background: var(--surface-sunken);
    font-size: var(--text-sm);
    scroll-padding: 28px;
  }

  /* The story has one card at a time, so the list can spare the room. */
  .below {
    grid-area: 3 / 1;
    width: auto;
    height: calc(100vh - 400px);
    border: solid var(--border);
    border-width: 1px 1px 0 0;
  }

  h2 {
    margin: 0;
    font-size: 14px;
    font-weight: 600;
  }

  .live {
    font-size: var(--text-xs);
  }

  table {
    width: 100%;
    margin-top: 12px;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 4px 0 4px 8px;
    border-bottom: 1px solid var(--border);
    font-weight: 400;
    text-align: right;
    vertical-align: baseline;
  }

  tr > :first-child {
    width: 100%;
    padding-left: 0;
    overflow-wrap: anywhere;
    text-align: left;
  }

  thead th {
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 600;
  }

  mark {
    padding: 1px 4px;
    border-radius: var(--radius-sm);
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
    white-space: nowrap;
  }

  td mark {
    margin-right: -4px;
  }

  s {
    display: block;
    font-size: var(--text-xs);
  }

  .said {
    display: grid;
    gap: 4px;
    margin-top: auto;
    padding-top: 16px;
    color: var(--text-muted);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }

  @media (prefers-reduced-motion: no-preference) {
    mark {
      animation: land 0.9s ease-out 2;
    }
  }

  @keyframes land {
    from {
      box-shadow: 0 0 0 0 var(--accent);
    }

    to {
      box-shadow: 0 0 0 9px transparent;
    }
  }
</style>
