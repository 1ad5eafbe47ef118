<!-- The frame of every screen that comes before the inbox. -->
<script lang="ts">
  import Check from "icons/check";
  import type { Snippet } from "svelte";
  import { t } from "../lib/i18n";
  import Logo from "../widgets/Logo.svelte";

  const STEPS = ["key", "workspace", "agent", "try"] as const;

  interface Props {
    title: string;
    lead: string;
    step?: (typeof STEPS)[number];
    children?: Snippet;
  }

  let { title, lead, step, children }: Props = $props();
  const reached = $derived(step ? STEPS.indexOf(step) : -1);
</script>

<main>
  <div class="page stack">
    <header class="line"><Logo size={28} />{t("app-name")}</header>
    <section class="stack">
      {#if step}
        <ol aria-label={t("setup-steps")}>
          {#each STEPS as name, index (name)}
            <li
              class={["line", { done: index < reached }]}
              aria-current={name === step ? "step" : undefined}
            >
              <span>
                {#if index < reached}<Check size={12} strokeWidth={3} />{:else}{index + 1}{/if}
              </span>
              {t(`step-${name}`)}
            </li>
          {/each}
        </ol>
      {/if}
      <h1>{title}</h1>
      <p class="muted">{lead}</p>
      {@render children?.()}
    </section>
  </div>
</main>

<style>
  main {
    height: 100%;
    padding: 8vh 24px 24px;
    overflow: auto;
    background: var(--surface-sunken);
  }

  .page {
    max-width: 680px;
    margin: 0 auto;
    gap: 18px;
  }

  header {
    font-size: 15px;
    font-weight: 600;
  }

  section {
    padding: 26px 30px 30px;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
  }

  h1 {
    font-size: var(--text-xl);
    font-weight: 600;
    letter-spacing: -0.015em;
  }

  p {
    margin: -4px 0 6px;
  }

  ol {
    display: flex;
    justify-content: space-between;
    margin-bottom: 10px;
    padding: 0 0 20px;
    border-bottom: 1px solid var(--border);
    color: var(--text-muted);
  }

  li span {
    display: grid;
    place-items: center;
    width: 20px;
    height: 20px;
    border-radius: 50%;
    background: var(--surface-hover);
    font-size: var(--text-xs);
    font-weight: 600;
  }

  .done span {
    background: var(--accent-soft);
    color: var(--accent);
  }

  [aria-current] {
    color: var(--text);
    font-weight: 600;
  }

  [aria-current] span {
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
