<!-- The frame of the inbox's dialogs. It is open for as long as it is mounted. -->
<script lang="ts">
  import X from "icons/x";
  import { Dialog } from "bits-ui";
  import type { Snippet } from "svelte";
  import { t } from "../lib/i18n";

  interface Props extends Omit<Dialog.ContentProps, "child"> {
    title: string;
    width: number;
    /** Without a visible heading. */
    bare?: boolean;
    /** Cannot be dismissed. */
    held?: boolean;
    onclose: () => void;
    children: Snippet;
  }

  let { title, width, bare = false, held = false, onclose, children, ...rest }: Props = $props();

  const behavior = $derived(held ? "ignore" : "close");
</script>

<Dialog.Root bind:open={() => true, (open) => open || onclose()}>
  <Dialog.Portal>
    <Dialog.Overlay>
      {#snippet child({ props })}<div {...props} class="scrim"></div>{/snippet}
    </Dialog.Overlay>
    <Dialog.Content
      preventScroll={false}
      escapeKeydownBehavior={behavior}
      interactOutsideBehavior={behavior}
      {...rest}
    >
      {#snippet child({ props })}
        <div {...props} class="modal" style:width="{width}px">
          <div class={bare ? "visually-hidden" : "heading line"}>
            <Dialog.Title class="grow" level={2}>{title}</Dialog.Title>
            {#if !bare}
              <Dialog.Close class="button quiet" aria-label={t("close")} disabled={held}>
                <X size={16} />
              </Dialog.Close>
            {/if}
          </div>
          {@render children()}
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .scrim {
    position: fixed;
    inset: 0;
    z-index: 10;
    background: var(--scrim);
  }

  .modal {
    position: fixed;
    inset: 9vh 0 auto;
    z-index: 10;
    display: flex;
    flex-direction: column;
    max-width: calc(100vw - 48px);
    max-height: 82vh;
    margin: 0 auto;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    outline: none;
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  .heading {
    padding: 16px 14px 10px 20px;
    font-size: var(--text-lg);
    font-weight: 600;
  }

  .modal :global(.modal-foot) {
    padding: 10px 20px;
    border-top: 1px solid var(--border);
    background: var(--surface-sunken);
  }
</style>
