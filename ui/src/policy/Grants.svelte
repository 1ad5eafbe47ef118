<!-- What "Always allow" has let through. Revoking only ever asks more, so it is not confirmed. -->
<script lang="ts">
  import type { GrantView } from "../bindings/GrantView";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import { hasPassed, moment, timeLeft } from "../lib/time";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import Uses from "./Uses.svelte";

  let { grants, reload }: { grants: GrantView[]; reload: () => Promise<void> } = $props();

  const revoking = new Call();
  const standing = $derived(grants.filter(({ grant }) => !grant.until || !hasPassed(grant.until)));
  let revoked = $state("");

  function lasts({ session, until }: GrantView["grant"]): string {
    const limits = [session && t("rules-grant-session", { session }), until && timeLeft(until)];
    return limits.filter(Boolean).join(" · ") || t("rules-grant-for-good");
  }

  function revoke(event: MouseEvent, { id, about }: GrantView["grant"]) {
    // The second click of a double click would land on the row that moved up.
    if (event.detail > 1) return;
    const section = (event.target as HTMLElement).closest<HTMLElement>("[role='tabpanel']");
    void revoking.run(async () => {
      await ipc.revokeGrant(id);
      await reload();
      revoked = t("rules-revoked", { about });
      section?.focus();
    });
  }
</script>

<ErrorNote problem={revoking.problem} />
<div>
  {#if standing.length > 0}
    <ul class="rules-box">
      {#each standing as { grant, fired } (grant.id)}
        <li class="stack" data-testid="grant" data-id={grant.id}>
          <div class="line">
            <div class="grow selectable">
              <p class="about">{grant.about || grant.id}</p>
              <p class="rules-small">{grant.agent} · {grant.kind} · {lasts(grant)}</p>
            </div>
            <Uses {fired} />
            <button
              class="button danger"
              aria-label={t("rules-revoke-named", { about: grant.about || grant.id })}
              data-testid="grant-revoke"
              onclick={(event) => revoke(event, grant)}
            >
              {t("rules-revoke")}
            </button>
          </div>
          <details>
            <summary class="rules-small">{t("rules-grant-exactly")}</summary>
            <pre class="rules-code selectable">{grant.when}</pre>
            <p class="rules-small">
              {t("rules-granted", { when: moment(grant.granted_at) })}
              {#if grant.instead_of.length > 0}
                {t("rules-grant-instead", { rules: grant.instead_of.join(", ") })}
              {/if}
            </p>
          </details>
        </li>
      {/each}
    </ul>
  {:else}
    <p class="rules-none" data-testid="grants-none">{t("rules-grants-none")}</p>
  {/if}
  <p class="revoked rules-small" role="status">{revoked}</p>
</div>

<style>
  li {
    gap: 2px;
    padding: 10px 12px 10px 14px;
    overflow-wrap: anywhere;
  }

  .line {
    gap: 14px;
  }

  .about {
    font-weight: 600;
  }

  summary {
    width: fit-content;
  }

  pre,
  .revoked:not(:empty) {
    margin: 6px 0;
  }
</style>
