<!-- What approving does, and whether it can be taken back. -->
<script lang="ts">
  import Lock from "icons/lock";
  import Undo2 from "icons/undo-2";
  import type { Card } from "../bindings/Card";
  import type { Consequence } from "../bindings/Consequence";
  import { t } from "../lib/i18n";

  let { card, effect }: { card: Card; effect: Consequence } = $props();

  const counts = $derived({
    count: "count" in effect ? effect.count : 1,
    number: "number" in effect ? effect.number : 1,
  });
  const names = $derived(effect.type === "mcp" && { server: effect.server, tool: effect.tool });
  const place = $derived(effect.type === "backend" && { backend: effect.backend });
  const reversal = $derived(
    card.undoable ? "undoable" : effect.type === "settings" ? "settings" : "final",
  );
  const Icon = $derived(reversal === "final" ? Lock : Undo2);
</script>

<p data-testid="consequence">
  <span title={"number" in effect ? undefined : t(`performer-${card.performer}-about`)}>
    {t(`effect-${effect.type}`, {
      performer: card.performer,
      verb: card.entry.verb,
      ...counts,
      ...names,
      ...place,
    })}
  </span>
  <strong class={reversal === "final" ? "tone-warning" : "tone-good"}>
    <Icon size={13} />{t(`reversal-${reversal}`)}
  </strong>
</p>

<style>
  p {
    display: flex;
    grid-column: 1 / -1;
    flex-wrap: wrap;
    gap: 0 10px;
    margin-top: 2px;
  }

  strong {
    display: flex;
    align-items: center;
    gap: 4px;
    color: var(--tone);
    font-weight: 600;
  }
</style>
