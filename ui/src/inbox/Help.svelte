<!-- The two ways to find out what can be done: the command palette and the shortcut sheet. -->
<script lang="ts">
  import Command from "icons/command";
  import Keyboard from "icons/keyboard";
  import { t } from "../lib/i18n";
  import { useShortcuts } from "../lib/shortcuts.svelte";
  import type { InboxState } from "./inbox.svelte";
  import Palette from "./Palette.svelte";
  import ShortcutSheet from "./ShortcutSheet.svelte";

  let { inbox }: { inbox: InboxState } = $props();

  let open = $state<"palette" | "sheet" | null>(null);
  const onclose = () => (open = null);

  // A card that came up behind the palette has not been seen, and must not be decided from it.
  $effect(() => {
    void [inbox.selected, inbox.raised];
    onclose();
  });

  useShortcuts(() => [
    {
      id: "palette",
      label: t("palette"),
      group: "app",
      keys: ["Ctrl+k"],
      whileTyping: true,
      run: () => (open = "palette"),
    },
    { id: "sheet", label: t("shortcuts"), group: "app", keys: ["?"], run: () => (open = "sheet") },
  ]);
</script>

<button
  class="button quiet"
  aria-label={t("palette")}
  aria-keyshortcuts="Control+K"
  title={t("palette-about")}
  onclick={() => (open = "palette")}
>
  <Command size={14} />
</button>
<button
  class="button quiet"
  aria-label={t("shortcuts")}
  aria-keyshortcuts="?"
  title={t("shortcuts-about")}
  onclick={() => (open = "sheet")}
>
  <Keyboard size={15} />
</button>

{#if open === "palette"}
  <Palette {onclose} />
{:else if open === "sheet"}
  <ShortcutSheet {onclose} />
{/if}
