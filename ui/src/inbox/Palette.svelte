<script lang="ts">
  import Search from "icons/search";
  import { Command } from "bits-ui";
  import { isRepeat } from "../lib/held";
  import { t } from "../lib/i18n";
  import { grouped, isEnabled, shortcuts } from "../lib/shortcuts.svelte";
  import Keys from "./Keys.svelte";
  import Modal from "./Modal.svelte";

  let { onclose }: { onclose: () => void } = $props();

  let search = $state("");
  const available = () => shortcuts().filter((one) => isEnabled(one) && one.id !== "palette");
  const words = $derived(search.toLowerCase().split(/\s+/));
  // Not fuzzy: a slip of the finger must not bring Approve to the top.
  const matches = (label: string) => words.every((word) => label.toLowerCase().includes(word));
  const groups = $derived(grouped(available().filter(({ label }) => matches(label))));

  function choose(id: string) {
    onclose();
    // Once the focus is back where it was, and only if it can still be done.
    setTimeout(() => {
      const chosen = available().find((one) => one.id === id);
      chosen?.run();
    });
  }

  /** A held Enter chooses nothing. */
  function onkeydowncapture(event: KeyboardEvent) {
    if (isRepeat(event) && event.key === "Enter") event.stopPropagation();
  }
</script>

<Modal bare title={t("palette")} width={520} data-testid="palette" {onclose} {onkeydowncapture}>
  <div class="palette">
    <Command.Root label={t("palette")} shouldFilter={false} vimBindings={false} loop>
      <div class="field-line line">
        <Search size={16} />
        <Command.Input placeholder={t("palette-hint")} bind:value={search} />
      </div>
      <Command.List aria-label={t("palette")}>
        <!-- One element, so that what the field says it controls is the list that scrolls. -->
        {#snippet child({ props })}
          <Command.Viewport {...props}>
            {#each groups as { group, members } (group)}
              <Command.Group value={group}>
                <Command.GroupHeading>{t(`shortcuts-${group}`)}</Command.GroupHeading>
                <Command.GroupItems>
                  {#each members as { id, label, keys } (id)}
                    <Command.Item class="line" value={id} onSelect={() => choose(id)}>
                      <span class="grow clipped">{label}</span>
                      {#if keys?.[0]}<Keys chord={keys[0]} />{/if}
                    </Command.Item>
                  {/each}
                </Command.GroupItems>
              </Command.Group>
            {/each}
          </Command.Viewport>
        {/snippet}
      </Command.List>
    </Command.Root>
    <p class="muted" role="status">{groups.length ? "" : t("palette-none")}</p>
  </div>
</Modal>

<style>
  .field-line {
    padding: 0 16px;
    border-bottom: 1px solid var(--border);
    color: var(--text-muted);
  }

  p:not(:empty) {
    padding: 12px 16px 24px;
    text-align: center;
  }

  .palette :global {
    input {
      flex: 1;
      height: 46px;
      border: 0;
      outline: none;
      background: none;
      color: var(--text);
      font-size: 14px;
    }

    input::placeholder {
      color: var(--text-muted);
    }

    [data-command-list] {
      max-height: min(380px, 62vh);
      padding: 4px 6px 6px;
      overflow-y: auto;
    }

    [data-command-group-heading] {
      padding: 8px 10px 3px;
      color: var(--text-muted);
      font-size: var(--text-xs);
      font-weight: 600;
    }

    [data-command-item] {
      height: 31px;
      padding: 0 10px;
      border-radius: var(--radius);
    }

    [data-command-item][data-selected] {
      background: var(--accent-soft);
      box-shadow: inset 0 0 0 1px var(--accent);
    }
  }
</style>
