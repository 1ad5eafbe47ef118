<script lang="ts">
  import Bot from "icons/bot";
  import Clock from "icons/clock";
  import Folder from "icons/folder";
  import Pencil from "icons/pencil";
  import ShieldAlert from "icons/shield-alert";
  import ShieldCheck from "icons/shield-check";
  import ShieldQuestionMark from "icons/shield-question-mark";
  import type { Card } from "../bindings/Card";
  import GateTag from "../gates/GateTag.svelte";
  import { t } from "../lib/i18n";
  import { moment, timeLeft } from "../lib/time";
  import Consequence from "./Consequence.svelte";

  let { card, onopen }: { card: Card; onopen: (id: string) => void } = $props();

  const { entry, effect, edit } = $derived(card);
</script>

<header>
  <h1 id="headline" class={["selectable", { command: entry.verb === "run" }]}>
    {#if card.purged}
      {t("headline-purged", { verb: entry.verb })}
    {:else if effect?.type === "settings"}
      {t("headline-settings")}
    {:else}
      {t(
        effect?.type === "undo" || effect?.type === "accept"
          ? `headline-${effect.type}`
          : `verb-${entry.verb}`,
      )}
      <bdi class={{ mono: entry.verb === "run" }}>{entry.title}</bdi>
    {/if}
  </h1>
  {#if entry.state === "staged" || entry.state === "approved"}
    <p class="muted" title={t("expires-at", { time: moment(card.expires_at) })}>
      <Clock size={13} />{timeLeft(card.expires_at)}
    </p>
  {/if}
  {#if effect && effect.type !== "unanswerable" && entry.state === "staged"}<Consequence
      {card}
      {effect}
    />{/if}
  <ul class="muted">
    {#if entry.gate}<li style:--tag-width="40ch"><GateTag name={entry.gate} /></li>{/if}
    {#if card.target_moved || entry.state === "stale"}
      <li class="basis tone-warning"><ShieldAlert size={14} />{t("checked-earlier")}</li>
    {:else if card.preview?.checked}
      <li class="basis tone-good" title={t("checked-about")}>
        <ShieldCheck size={14} />{t("checked")}
      </li>
    {:else if card.preview}
      <li class="basis tone-warning" title={t("request-only-about")}>
        <ShieldQuestionMark size={14} />{t("request-only")}
      </li>
    {/if}
    <li title={t("asked-at", { time: moment(entry.created_at) })}>
      <Bot size={14} />{entry.agent}
      {#if card.session}
        <bdi class="session clipped" title={t("session", { name: card.session })}>
          {card.session}
        </bdi>
      {/if}
    </li>
    {#if card.project}
      <li title={t("project", { path: card.project })} data-testid="project">
        <Folder size={14} /><bdi class="project clipped">{entry.project ?? card.project}</bdi>
      </li>
    {/if}
    {#if edit}
      <li data-testid="edited-by">
        <Pencil size={13} />{t(entry.verb === "reply" ? "reply-by" : "edited-by", {
          operator: edit.operator,
        })}
        <button class="link" onclick={() => onopen(edit.original)}>{t("open-original")}</button>
      </li>
    {:else if effect?.type === "undo" && effect.of}
      {const undone = $derived(effect.of)}
      <li><button class="link" onclick={() => onopen(undone)}>{t("open-undone")}</button></li>
    {/if}
  </ul>
</header>

<style>
  header {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    column-gap: 16px;
    overflow-wrap: anywhere;
  }

  /* The preview has it in full, and a long one must not push the warnings out of sight. */
  h1 {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    overflow: hidden;
    font-size: var(--text-lg);
    font-weight: 400;
    letter-spacing: -0.01em;
  }

  .command {
    -webkit-line-clamp: 1;
    line-clamp: 1;
    word-break: break-all;
  }

  h1 bdi {
    font-weight: 600;
  }

  .mono {
    font-size: 0.9em;
  }

  p {
    height: 25px;
    font-size: var(--text-sm);
  }

  ul {
    display: flex;
    grid-column: 1 / -1;
    flex-wrap: wrap;
    gap: 4px 16px;
    margin-top: 6px;
    padding: 0;
    font-size: var(--text-sm);
  }

  li,
  p {
    display: flex;
    align-items: center;
    gap: 5px;
  }

  .session {
    max-width: 20ch;
    padding: 0 6px;
    border-radius: var(--radius-sm);
    background: var(--surface-hover);
  }

  .project {
    max-width: 30ch;
  }

  .basis {
    color: var(--tone);
    font-weight: 600;
  }
</style>
