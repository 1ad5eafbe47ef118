<!-- Where a mail's links lead, and whatever is in it that its drawing does not show as sent. -->
<script lang="ts">
  import TriangleAlert from "icons/triangle-alert";
  import type { MailPreview } from "../../bindings/MailPreview";
  import { t } from "../../lib/i18n";
  import Pane from "../Pane.svelte";
  import Revealed from "../Revealed.svelte";

  let { mail }: { mail: MailPreview } = $props();

  /** In a lower window the list starts closed, to leave room for the message. */
  const ROOMY_HEIGHT = 850;
  const GRAVE = ["invisible", "style_sheet", "element", "remote"];

  const { links, link_count, findings, finding_count } = $derived(mail);
  const misleading = $derived(links.filter((link) => link.claims).length);
  const unlisted = $derived(link_count - links.length + finding_count - findings.length);
  const counts = $derived(
    Object.entries({
      links: link_count,
      misleading,
      invisible: findings.filter(({ kind }) => kind === "invisible").length,
      remote: findings.filter(({ kind }) => kind === "remote").length,
      removed: findings.filter(({ kind }) => kind !== "invisible" && kind !== "remote").length,
      unlisted,
    }).filter(([, count]) => count > 0),
  );
</script>

{#if counts.length > 0}
  <details open={misleading > 0 || innerHeight >= ROOMY_HEIGHT} data-testid="mail-findings">
    <summary>
      {#each counts as [name, count] (name)}
        <span class="tag tone-{['links', 'removed'].includes(name) ? 'neutral' : 'warning'}">
          {t(`preview-mail-count-${name}`, { count })}
        </span>
      {/each}
    </summary>
    <Pane label={t("preview-mail-findings")} style="max-height: 15vh; padding-top: 0">
      <dl class="facts selectable">
        {#each links as link, index (index)}
          <dt>
            {link.number
              ? t("preview-mail-link", { number: link.number })
              : t("preview-mail-plain-link")}
          </dt>
          <dd data-testid="mail-link">
            {#if link.text.length > 0}<q><Revealed pieces={link.text} /></q> →{/if}
            <b>{link.host ?? t("preview-mail-no-host")}</b>
            <span class="url mono muted"><Revealed pieces={link.url} /></span>
            {#if link.claims}
              <p class="remark tone-warning">
                <TriangleAlert size={13} />
                <span>{t("preview-mail-claims")} <b><Revealed pieces={link.claims} /></b></span>
              </p>
            {/if}
          </dd>
        {/each}
        {#each findings as { kind, detail }, index (index)}
          <dt class={{ grave: GRAVE.includes(kind) }}>{t(`preview-mail-${kind}`)}</dt>
          <dd class={{ mono: kind !== "invisible" }}><Revealed pieces={detail} /></dd>
        {/each}
      </dl>
    </Pane>
  </details>
{/if}

<style>
  details {
    flex: none;
    border-top: 1px solid var(--border);
    background: var(--surface-sunken);
    font-size: var(--text-sm);
  }

  summary {
    padding: 6px 16px;
    outline-offset: -2px;
    color: var(--text-muted);
  }

  .tag {
    margin-left: 6px;
  }

  b {
    font-weight: 600;
  }

  .url {
    margin-left: 6px;
    display: inline-block;
    word-break: break-all;
  }

  dl .grave {
    color: var(--warning);
  }
</style>
