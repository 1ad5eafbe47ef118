<!-- It reads its props once: to give it other text, make it anew. -->
<script lang="ts">
  import type { EditorView } from "@codemirror/view";
  import { onMount } from "svelte";
  import { Call } from "../lib/call.svelte";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import type { Options } from "./codemirror";

  let { focus = false, ...options }: Options & { focus?: boolean } = $props();

  const loading = new Call();
  let host: HTMLElement | null = $state(null);

  onMount(() => {
    let view: EditorView | undefined;
    void loading.run(async () => {
      const { createEditor } = await import("./codemirror");
      if (!host) return;
      view = createEditor(host, options);
      if (focus) view.focus();
    });
    return () => view?.destroy();
  });
</script>

<ErrorNote problem={loading.problem} />
<div class="editor {options.look}" data-testid="text-editor" bind:this={host}></div>

<style>
  .editor {
    -webkit-user-select: text;
    user-select: text;
  }

  .file {
    flex: 1;
    min-height: 0;
    border-top: 2px solid transparent;
  }

  .file:focus-within {
    border-color: var(--accent);
  }

  .code,
  .prose {
    min-height: 32px;
    max-height: 40vh;
    overflow: hidden;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
  }

  .code:focus-within,
  .prose:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
</style>
