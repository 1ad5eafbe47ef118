<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import { tick } from "svelte";
  import type { ConnectionStatus } from "../../bindings/ConnectionStatus";
  import { t } from "../../lib/i18n";
  import type { Tone } from "../../lib/looks";
  import { retell } from "../../lib/said";
  import { moment } from "../../lib/time";
  import Callout from "../../widgets/Callout.svelte";
  import PlanView from "./PlanView.svelte";

  interface Props {
    status: ConnectionStatus;
    open: boolean;
    reload: () => Promise<void>;
  }

  let { status, open = $bindable(), reload }: Props = $props();

  const TONES: Record<string, Tone> = {
    verified: "good",
    unverified: "warning",
    unapproved: "warning",
  };

  const { title: name, progress, faults } = $derived(status);
  const isLinked = $derived(progress.type !== "not_connected");
  const isAllowed = $derived(progress.type === "verified" || progress.type === "unverified");
  const badge = $derived(isAllowed && faults.length > 0 ? "faulty" : progress.type);
  const verb = $derived(
    { not_connected: "connect", unapproved: "approve", revoked: "connect", faulty: "repair" }[
      badge as string
    ] ?? "change",
  );
  const about = $derived(
    progress.type === "verified"
      ? t("connection-verified-about", { when: moment(progress.since) })
      : isLinked
        ? t(`connection-${progress.type}-about`, { name })
        : t(status.is_installed ? "connection-installed" : "connection-absent"),
  );

  let isUndoing = $state(false);
  let opener = $state<HTMLElement>();

  function begin(undoing: boolean) {
    isUndoing = undoing;
    open = true;
  }

  async function close() {
    open = false;
    await tick();
    opener?.focus();
  }
</script>

<div class="line">
  <div class="grow">
    <p class="line">
      <strong>{name}</strong>
      {#if isLinked}<span class="tag tone-{TONES[badge] ?? 'danger'}">
          {t(`connection-${badge}`)}
        </span>{/if}
      {#if !status.has_hook}<span class="tag tone-neutral">{t("connection-untested")}</span>{/if}
    </p>
    <p class="small muted">{about}</p>
  </div>
  {#if isLinked && !open}
    <button
      class="button quiet"
      aria-label={t("connection-named", { verb: t("connection-disconnect"), name })}
      data-testid="disconnect"
      onclick={() => begin(true)}
    >
      {t("connection-disconnect")}
    </button>
  {/if}
  {#if !open}<button
      bind:this={opener}
      class={["button", { quiet: verb === "change" }]}
      aria-label={t("connection-named", { verb: t(`connection-${verb}`), name })}
      data-testid="connect"
      onclick={() => begin(false)}
    >
      {t(`connection-${verb}`)}
    </button>{/if}
</div>

{#each faults as { what, fix }, index (index)}
  <Callout tone="danger" icon={TriangleAlert} data-testid="connection-fault">
    <p class="selectable">{retell(what)}</p>
    <p class="fix small selectable">{retell(fix)}</p>
  </Callout>
{/each}

{#if open}
  <PlanView client={status.client} {name} {isUndoing} {reload} onclose={close} />
{:else if isAllowed}
  <!-- One of them may be why no call has come. -->
  <details class="small" open={badge === "unverified"}>
    <summary class="muted">{t("connection-caveats", { name })}</summary>
    <ul>
      {#each status.caveats as caveat (caveat)}<li>{retell(caveat)}</li>{/each}
    </ul>
  </details>
{/if}

<style>
  strong {
    font-weight: 600;
  }

  .small {
    font-size: var(--text-sm);
  }

  .tag {
    padding: 0 7px;
    border-radius: 9px;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--text-xs);
    font-weight: 600;
  }

  .fix::first-letter {
    text-transform: uppercase;
  }

  ul {
    margin-top: 4px;
    padding-left: 18px;
    list-style: disc;
  }
</style>
