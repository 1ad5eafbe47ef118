<!-- Who has approved, and who is still needed, where a rule asks for more than one plain approval. -->
<script lang="ts">
  import Check from "icons/check";
  import CircleDashed from "icons/circle-dashed";
  import KeyRound from "icons/key-round";
  import Users from "icons/users";
  import type { Quorum } from "../bindings/Quorum";
  import type { TeamTally } from "../bindings/TeamTally";
  import { locale, t } from "../lib/i18n";
  import { retell } from "../lib/said";
  import { moment } from "../lib/time";
  import Callout from "../widgets/Callout.svelte";

  let { tally, waiting }: { tally: TeamTally; waiting: boolean } = $props();

  function needed({ count, operators }: Quorum) {
    // A named operator's approval counts towards this too.
    const any = tally.missing.length > 1 ? "tally-needs-in-all" : "tally-needs-any";
    if (!operators.length) return t(any, { count });
    const all = count === operators.length;
    const names = new Intl.ListFormat(locale, { type: all ? "conjunction" : "disjunction" });
    return t(all ? "tally-needs-all" : "tally-needs-some", {
      count,
      names: names.format(operators),
    });
  }
</script>

{#if waiting || tally.given.length}
  <div class="tally" data-testid="tally">
    <span class="icon muted"><Users size={14} /></span>
    <ul aria-label={t("tally")}>
      {#each tally.given as { operator, at }, index (index)}
        <li class="given" title={moment(at)} data-testid="tally-given">
          <Check size={12} strokeWidth={2.5} />{t("tally-given", { operator })}
        </li>
      {/each}
      {#if waiting}
        {#each tally.missing as quorum, index (index)}
          <li class="missing" data-testid="tally-missing">
            <CircleDashed size={12} />{needed(quorum)}
          </li>
        {/each}
        {#if tally.bar === "already_approved" || tally.bar === "not_needed"}
          <li class="muted" data-testid="tally-bar">{t(`tally-${tally.bar}`)}</li>
        {:else if tally.passphrase}
          <li class="muted"><KeyRound size={12} />{t("tally-passphrase")}</li>
        {/if}
      {/if}
    </ul>
  </div>
{/if}
{#if waiting && tally.obstacle}
  <Callout tone="warning" icon={Users} data-testid="tally-obstacle">
    <strong>{t("tally-obstacle")}</strong>
    {retell(tally.obstacle)}
  </Callout>
{/if}

<style>
  .tally {
    display: flex;
    flex: none;
    align-items: start;
    gap: 5px;
    font-size: var(--text-sm);
  }

  .icon {
    display: flex;
    margin-top: 4px;
  }

  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 6px;
    padding: 0;
  }

  li {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 22px;
    overflow-wrap: anywhere;
  }

  .given,
  .missing {
    padding: 0 9px 0 6px;
    border-radius: 11px;
    font-weight: 500;
  }

  .given {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .missing {
    border: 1px dashed var(--border-strong);
  }
</style>
