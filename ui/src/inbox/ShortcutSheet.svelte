<script lang="ts">
  import { t } from "../lib/i18n";
  import { grouped, shortcuts } from "../lib/shortcuts.svelte";
  import Keys from "./Keys.svelte";
  import Modal from "./Modal.svelte";

  let { onclose }: { onclose: () => void } = $props();

  const groups = $derived(grouped(shortcuts().filter(({ keys }) => keys?.length)));
  let sheet = $state<HTMLElement>();

  function onOpenAutoFocus(event: Event) {
    event.preventDefault();
    sheet?.focus();
  }
</script>

<Modal title={t("shortcuts")} width={760} data-testid="shortcut-sheet" {onclose} {onOpenAutoFocus}>
  <!-- It scrolls in a small window, and the keyboard has to be able to reach it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="sheet" tabindex="0" aria-label={t("shortcuts")} bind:this={sheet}>
    <div class="columns">
      {#each groups as { group, members } (group)}
        <div class="group">
          <h3 class="muted">{t(`shortcuts-${group}`)}</h3>
          <dl>
            {#each members as { id, label, keys } (id)}
              <div class="line">
                <dt class="grow">{label}</dt>
                <dd class="line">
                  {#each keys ?? [] as chord, index (chord)}
                    {#if index > 0}<span class="muted">{t("key-or")}</span>{/if}
                    <Keys {chord} />
                  {/each}
                </dd>
              </div>
            {/each}
          </dl>
        </div>
      {/each}
    </div>
  </section>
</Modal>

<style>
  .sheet {
    padding: 4px 20px;
    overflow-y: auto;
    outline: none;
  }

  .columns {
    columns: 2;
    column-gap: 36px;
  }

  .group {
    padding-bottom: 16px;
    break-inside: avoid;
  }

  h3 {
    margin-bottom: 4px;
    padding-bottom: 4px;
    border-bottom: 1px solid var(--border);
    font-size: var(--text-sm);
    font-weight: 600;
  }

  dl > div {
    min-height: 25px;
  }

  dd {
    gap: 5px;
    font-size: var(--text-xs);
  }
</style>
