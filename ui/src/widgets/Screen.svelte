<!-- A screen over the inbox, with its sections down the side. -->
<script lang="ts" generics="Section extends { name: string; icon: Component<{ size: number }> }">
  import X from "icons/x";
  import { Dialog, Tabs } from "bits-ui";
  import type { Component, Snippet } from "svelte";
  import { t } from "../lib/i18n";

  interface Props {
    /** The id of its title, which also starts those of each section's name and lead. */
    id: string;
    sections: Section[];
    width: number;
    height: number;
    open: boolean;
    section: string;
    /** Drawn after a section's name. */
    badge?: Snippet<[Section]>;
    children: Snippet<[Section]>;
  }

  let {
    id,
    sections,
    width,
    height,
    open = $bindable(),
    section = $bindable(),
    badge,
    children,
  }: Props = $props();

  let panel = $state<HTMLElement | null>(null);

  function focusSection(event: Event) {
    event.preventDefault();
    panel?.querySelector<HTMLElement>("[role='tab'][aria-selected='true']")?.focus();
  }
</script>

<Dialog.Root bind:open>
  <Dialog.Portal>
    <Dialog.Overlay class="screen-scrim" />
    <!-- A stray click must not take away a half-filled form, or a token that is shown once. -->
    <Dialog.Content
      bind:ref={panel}
      preventScroll={false}
      interactOutsideBehavior="ignore"
      onOpenAutoFocus={focusSection}
      data-testid="{id}-screen"
    >
      {#snippet child({ props })}
        <div {...props} class="screen" style:width="{width}px" style:height="{height}px">
          <Tabs.Root class="sections" orientation="vertical" bind:value={section}>
            <div class="side">
              <Dialog.Title class="screen-title" level={1}>{t(id)}</Dialog.Title>
              <Tabs.List aria-label={t(id)}>
                {#each sections as one (one.name)}
                  <Tabs.Trigger class="line" value={one.name} data-testid="section-{one.name}">
                    <one.icon size={15} />{t(`${id}-${one.name}`)}{@render badge?.(one)}
                  </Tabs.Trigger>
                {/each}
              </Tabs.List>
            </div>
            <!-- All stay mounted, so that looking at another section loses nothing. -->
            {#each sections as one (one.name)}
              <Tabs.Content value={one.name} tabindex={-1}>
                <div class="stack">
                  <div>
                    <h2>{t(`${id}-${one.name}`)}</h2>
                    <p class="muted">{t(`${id}-${one.name}-lead`)}</p>
                  </div>
                  {@render children(one)}
                </div>
              </Tabs.Content>
            {/each}
          </Tabs.Root>
          <Dialog.Close
            class="button quiet screen-close"
            aria-label={t("close")}
            data-testid="{id}-close"
          >
            <X size={16} />
          </Dialog.Close>
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global(.screen-scrim) {
    position: fixed;
    inset: 0;
    z-index: 10;
    background: var(--scrim);
  }

  :global(.screen) {
    position: fixed;
    inset: 0;
    z-index: 10;
    max-width: calc(100vw - 48px);
    max-height: calc(100vh - 104px);
    margin: auto;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    outline: none;
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  :global(.screen .sections) {
    display: grid;
    grid-template: minmax(0, 1fr) / 188px minmax(0, 1fr);
    height: 100%;
  }

  :global(.screen-title) {
    padding: 2px 10px 14px;
    font-size: var(--text-lg);
    font-weight: 600;
  }

  :global(.screen .screen-close) {
    position: absolute;
    top: 14px;
    right: 16px;
  }

  :global(.screen [role="tabpanel"]) {
    padding: 20px 44px 28px 28px;
    overflow: auto;
    outline: none;
  }

  .side {
    padding: 18px 10px;
    overflow-y: auto;
    border-right: 1px solid var(--border);
    background: var(--surface-sunken);
  }

  .side :global([role="tab"]) {
    width: 100%;
    height: 32px;
    margin-bottom: 2px;
    padding: 0 10px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    color: var(--text-muted);
  }

  .side :global([role="tab"]:hover) {
    background: var(--surface-hover);
  }

  .side :global([role="tab"][aria-selected="true"]) {
    background: var(--accent-soft);
    color: var(--text);
    font-weight: 600;
  }

  .stack {
    gap: 16px;
    min-height: 100%;
  }

  h2 {
    margin-bottom: 4px;
    font-size: var(--text-lg);
    font-weight: 600;
  }
</style>
