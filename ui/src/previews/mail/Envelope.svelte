<!-- Who a mail is from and to, its subject and its attachments. -->
<script lang="ts">
  import type { MailPreview } from "../../bindings/MailPreview";
  import { t } from "../../lib/i18n";
  import Pane from "../Pane.svelte";
  import Revealed from "../Revealed.svelte";
  import { size } from "../size";

  let { mail, onread }: { mail: MailPreview; onread: (index: number) => void } = $props();
</script>

<Pane
  label={t("preview-mail-envelope")}
  style="flex: none; max-height: 42%; border-bottom: 1px solid var(--border)"
  data-testid="envelope"
>
  <dl class="facts selectable">
    <dt>{t("preview-mail-from")}</dt>
    <dd>
      {#if mail.from}
        <Revealed pieces={mail.from} />
      {:else}
        <span class="muted">{t("preview-mail-from-agent")}</span>
      {/if}
    </dd>
    {#each ["to", "cc", "bcc"] as const as field (field)}
      {#if mail[field].length > 0}
        <dt>{t(`preview-mail-${field}`)}</dt>
        <dd class="row" data-testid="mail-{field}">
          {#each mail[field] as { name, address, first_time }, index (index)}
            <span>
              <!-- The address comes first, since the name is whatever the agent chose. -->
              <Revealed pieces={address} />
              {#if name}<span class="muted">(<Revealed pieces={name} />)</span>{/if}
              {#if first_time}<span class="tag tone-warning">{t("preview-mail-first")}</span>{/if}
            </span>
          {/each}
        </dd>
      {/if}
    {/each}
    <dt>{t("preview-mail-subject")}</dt>
    <dd><b><Revealed pieces={mail.subject} /></b></dd>
    {#if mail.attachments.length > 0}
      <dt>{t("preview-mail-attached")}</dt>
      <dd>
        {#each mail.attachments as file, index (index)}
          <div class="row" data-testid="attachment">
            {#if file.sheet === null}
              <Revealed pieces={file.name} />
            {:else}
              <button class="link" title={t("preview-mail-read")} onclick={() => onread(index)}>
                <Revealed pieces={file.name} />
              </button>
            {/if}
            <small class="muted"><Revealed pieces={file.content_type} /> · {size(file.size)}</small>
            <small class="digest muted mono clipped" title={file.sha256}>
              {t("preview-digest", { digest: file.sha256 })}
            </small>
          </div>
        {/each}
      </dd>
    {/if}
  </dl>
</Pane>

<style>
  dl {
    row-gap: 2px;
  }

  .row {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 14px;
  }

  b {
    font-weight: 600;
  }

  small {
    font-size: var(--text-xs);
  }

  .digest {
    flex: 1 1 18ch;
  }

  .link {
    text-align: left;
  }
</style>
