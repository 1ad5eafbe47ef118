<!-- Why policy asked, allowed or refused. A rule's reason may quote an agent, so it is set apart. -->
<script lang="ts">
  import Scale from "icons/scale";
  import type { Why } from "../bindings/Why";
  import { t } from "../lib/i18n";
  import { retellPieces } from "../lib/said";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import Revealed from "../previews/Revealed.svelte";
  import Considered from "./Considered.svelte";

  interface Props {
    id: string;
    why: Why;
    purged: boolean;
    /** Opens "Always allow this", where that is on offer. */
    onallow?: () => void;
  }

  let { id, why, purged, onallow }: Props = $props();

  let expanded = $state(false);
  const toggle = () => (expanded = !expanded);

  useShortcuts(() => [
    {
      id: "why",
      label: t("why-toggle"),
      group: "preview",
      keys: ["y"],
      enabled: !purged,
      run: toggle,
    },
    {
      id: "always",
      label: t("always"),
      group: "decide",
      keys: ["w"],
      enabled: onallow !== undefined,
      run: () => onallow?.(),
    },
  ]);
</script>

<div class="why">
  <span class="icon muted"><Scale size={14} /></span>
  <p class={["grow", "selectable", { expanded }]} data-testid="why">
    <span class="muted">
      {t(`why-${why.cause}`, { effect: why.effect, rule: why.rule ?? "" })}
    </span>
    {#if why.reason}<q title={t("why-quote")}>
        <Revealed pieces={retellPieces(why.reason)} />
      </q>{/if}
  </p>
  {#if !purged}
    <button
      class="button quiet"
      aria-expanded={expanded}
      aria-keyshortcuts="y"
      data-testid="why-toggle"
      onclick={toggle}
    >
      {t(expanded ? "flags-less" : "why-more")}
    </button>
  {/if}
  {#if onallow}
    <button class="button" aria-keyshortcuts="w" data-testid="always-open" onclick={onallow}>
      {t("always-open")}<kbd aria-hidden="true">W</kbd>
    </button>
  {/if}
</div>
{#if expanded && !purged}<Considered {id} />{/if}

<style>
  .why {
    display: flex;
    flex: none;
    align-items: start;
    gap: 5px;
    font-size: var(--text-sm);
  }

  .icon {
    display: flex;
    margin-top: 6px;
  }

  p {
    margin-top: 4px;
    overflow-wrap: anywhere;
  }

  p:not(.expanded) {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    overflow: hidden;
  }

  /* Text can fake a closing quote, but not the end of a tint. */
  q {
    padding: 1px 4px;
    border-radius: var(--radius-sm);
    background: var(--surface-hover);
  }

  .button:not(.quiet) {
    height: 26px;
    padding: 0 5px 0 9px;
  }
</style>
