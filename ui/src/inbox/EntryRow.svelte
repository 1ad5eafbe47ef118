<script lang="ts">
  import type { InboxEntry } from "../bindings/InboxEntry";
  import type { Time } from "../bindings/Time";
  import { t } from "../lib/i18n";
  import { flags, states, verbs } from "../lib/looks";
  import { age } from "../lib/time";

  interface Props {
    entry: InboxEntry;
    time: Time;
    selected: boolean;
    position: number;
    total: number;
  }

  let { entry, time, selected, position, total }: Props = $props();

  const verb = $derived(verbs[entry.verb]);
</script>

<div
  id={entry.id}
  class="row"
  role="option"
  aria-selected={selected}
  aria-posinset={position}
  aria-setsize={total}
  data-testid="row"
  data-id={entry.id}
  data-state={entry.state}
>
  <span class="verb tone-{verb.tone}"><verb.icon size={16} /></span>
  <div class="grow">
    <div class="line">
      <span class="grow clipped">
        {t(`verb-${entry.verb}`)}
        <bdi>{entry.title}</bdi>
      </span>
      <time class="muted" datetime={time}>{age(time)}</time>
    </div>
    <div class="line about">
      <span class="grow clipped muted">
        {entry.agent}{#if entry.folder}&ensp;·&ensp;{entry.folder}{/if}
      </span>
      {#each entry.flags as flag (flag)}
        {const Icon = $derived(flags[flag])}
        <span class="flag" role="img" aria-label={t(`flag-${flag}`)} title={t(`flag-${flag}`)}>
          <Icon size={13} />
        </span>
      {/each}
      {#if entry.state !== "staged"}
        <span class="state tone-{states[entry.state].tone}">{t(`state-${entry.state}`)}</span>
      {/if}
    </div>
  </div>
</div>

<style>
  .row {
    display: flex;
    align-items: center;
    gap: 10px;
    height: var(--row-height);
    padding: 0 10px;
    border-radius: 8px;
  }

  .row:hover {
    background: var(--surface-hover);
  }

  .row[aria-selected="true"] {
    background: var(--surface-raised);
    box-shadow: inset 0 0 0 1px var(--border-strong);
  }

  .verb {
    display: grid;
    flex: none;
    place-items: center;
    width: 30px;
    height: 30px;
    border-radius: 8px;
    background: var(--tone-soft);
    color: var(--tone);
  }

  bdi {
    font-weight: 600;
  }

  time,
  .about {
    font-size: var(--text-sm);
  }

  .about {
    gap: 6px;
  }

  .flag {
    display: flex;
    color: var(--warning);
  }

  .state {
    color: var(--tone);
    font-weight: 500;
    white-space: nowrap;
  }
</style>
