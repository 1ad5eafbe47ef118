<!-- For the eye and the pointer. The group has its own label, and a key ticks it. -->
<script lang="ts">
  import { t } from "../lib/i18n";
  import Tick from "./Tick.svelte";

  interface Props {
    agent: string;
    project: string | null;
    session: string | null;
    count: number;
    ticked: number;
    ontick: () => void;
  }

  let { agent, project, session, count, ticked, ontick }: Props = $props();
</script>

<div
  class={["heading line", { ticked }]}
  aria-hidden="true"
  title={t("tick-group")}
  data-testid="group"
  onclick={ontick}
>
  <span class="box"><Tick share={ticked} /></span>
  <span class="grow clipped muted">
    <b>{agent}</b> <bdi>{[project, session].filter(Boolean).join(" · ")}</bdi>
  </span>
  <span class="muted">{t("count", { count })}</span>
</div>

<style>
  .heading {
    height: var(--heading-height);
    padding: 6px 10px 0;
    font-size: var(--text-sm);
  }

  b {
    margin-right: 3px;
    color: var(--text);
    font-weight: 600;
  }

  .box {
    margin: 0 9px 0 7px;
  }

  .heading:not(:hover, .ticked) .box {
    opacity: 0.45;
  }
</style>
