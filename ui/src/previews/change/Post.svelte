<!-- A post or message as its readers will get it. It stays text: nothing is fetched or followed. -->
<script lang="ts">
  import Megaphone from "icons/megaphone";
  import type { ChangePost } from "../../bindings/ChangePost";
  import { t } from "../../lib/i18n";
  import Revealed from "../Revealed.svelte";
  import Text from "./Text.svelte";

  let { post }: { post: ChangePost } = $props();
</script>

<div>
  <h2>{t("change-post")}</h2>
  <div class="panel post selectable" data-testid="post">
    {#if post.author || post.channel}
      <p class="line byline">
        <span class="avatar"><Megaphone size={14} /></span>
        {#if post.author}<b><Revealed pieces={post.author} /></b>{/if}
        {#if post.channel}<span class="muted"><Revealed pieces={post.channel} /></span>{/if}
      </p>
    {/if}
    {#if post.title}<h3><Text value={post.title} /></h3>{/if}
    <p><Text value={post.body} /></p>
  </div>
</div>
{#if post.links.length > 0}
  <div>
    <h2>{t("change-links")}</h2>
    <dl class="facts selectable" data-testid="post-links">
      {#each post.links as { host, url, claims }, index (index)}
        <dt><b>{host ?? t("preview-mail-no-host")}</b></dt>
        <dd>
          <span class="mono muted"><Revealed pieces={url} /></span>
          {#if claims}
            <span class="tag tone-warning">{t("change-link-misleads")}</span>
          {/if}
        </dd>
      {/each}
    </dl>
    {#if post.unlisted_links > 0}
      <p class="muted">{t("change-more-links", { count: post.unlisted_links })}</p>
    {/if}
  </div>
{/if}

<style>
  .post {
    display: grid;
    gap: 8px;
    max-width: 640px;
    padding: 16px 20px 20px;
    background: var(--surface-raised);
    font-size: 14px;
    line-height: 1.55;
  }

  .byline {
    font-size: var(--text-md);
  }

  .avatar {
    display: grid;
    flex: none;
    place-items: center;
    width: 28px;
    height: 28px;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
  }

  h3 {
    font-size: var(--text-xl);
    font-weight: 600;
    letter-spacing: -0.02em;
    line-height: 1.25;
  }

  b {
    color: var(--text);
    font-weight: 600;
  }

  dd {
    font-size: var(--text-sm);
  }
</style>
