<script lang="ts">
  import type { InboxEntry } from "../bindings/InboxEntry";
  import type { Tab } from "../bindings/Tab";
  import GateTag from "../gates/GateTag.svelte";
  import { t } from "../lib/i18n";
  import { flags, states, verbs } from "../lib/looks";
  import { age, endsSoon, moment, timeLeft } from "../lib/time";
  import Tick from "./Tick.svelte";

  interface Props {
    entry: InboxEntry;
    tab: Tab;
    selected: boolean;
    ticked: boolean;
    /** Some row is ticked, so every row shows its box. */
    ticking: boolean;
    position: number;
    total: number;
  }

  let { entry, tab, selected, ticked, ticking, position, total }: Props = $props();

  /** Writing a date loads the system's formats, which the first paint need not wait for. */
  let pointed = $state(false);
  const verb = $derived(verbs[entry.verb]);
  const waiting = $derived(tab === "waiting");
  const time = $derived(waiting ? entry.created_at : entry.updated_at);
  const standing = $derived.by(() => {
    const state = t(`state-${entry.state}`);
    if (!entry.by_rule) return state;
    const asRuled = entry.by_rule === "deny" || states[entry.state].tone === "good";
    return asRuled ? t(`by-rule-${entry.by_rule}`) : t("by-rule-but", { state });
  });
  // A waiting row's agent is in the heading above it.
  const about = $derived(
    waiting
      ? (entry.folder ?? entry.project ?? t(`row-about-${entry.verb}`))
      : [entry.agent, entry.folder ?? entry.project].filter(Boolean).join(" · "),
  );
</script>

<div
  id={entry.id}
  class={["row", { waiting, ticking }]}
  role="option"
  aria-selected={selected}
  aria-checked={waiting ? ticked : undefined}
  aria-posinset={position}
  aria-setsize={total}
  data-testid="row"
  data-id={entry.id}
  data-state={entry.state}
>
  <span class="lead" data-tick>
    <span class="verb tone-{entry.purged ? 'neutral' : verb.tone}"><verb.icon size={16} /></span>
    {#if waiting}<span class="box"><Tick share={Number(ticked)} /></span>{/if}
  </span>
  <div class="grow">
    <div class="line">
      <span class="grow clipped">
        {t(`verb-${entry.verb}`)}
        <bdi class={{ muted: entry.purged }}>{entry.title}</bdi>
      </span>
      <time
        class="muted"
        datetime={time}
        title={pointed ? moment(time) : undefined}
        onpointerenter={() => (pointed = true)}
      >
        {age(time)}
      </time>
    </div>
    <div class="line about">
      {#if entry.gate}<GateTag name={entry.gate} />{/if}
      <span class="grow clipped muted">{about}</span>
      {#each entry.flags as flag (flag)}
        {const Icon = $derived(flags[flag])}
        <span class="flag" role="img" aria-label={t(`flag-${flag}`)} title={t(`flag-${flag}`)}>
          <Icon size={13} />
        </span>
      {/each}
      {#if entry.state !== "staged"}
        <span class="state tone-{states[entry.state].tone}">{standing}</span>
      {:else}
        <span class={endsSoon(entry.expires_at) ? "state tone-warning" : "left muted"}>
          {timeLeft(entry.expires_at)}
        </span>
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

  .lead {
    display: grid;
    flex: none;
    place-items: center;
    align-self: stretch;
    width: 46px;
    margin: 0 -8px;
  }

  .box,
  .waiting:is(.ticking, :has(.lead:hover)) .verb {
    display: none;
  }

  .ticking .box,
  .lead:hover .box {
    display: block;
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

  bdi:not(.muted) {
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

  .left {
    white-space: nowrap;
  }

  .state {
    color: var(--tone);
    font-weight: 500;
    white-space: nowrap;
  }
</style>
