<!-- The draft's text. A change from outside, such as another preset, is a step that can be undone. -->
<script lang="ts">
  import type { EditorView } from "@codemirror/view";
  import { onMount } from "svelte";
  import type { Mistake } from "../../bindings/Mistake";
  import { createEditor } from "../../edit/codemirror";
  import { t } from "../../lib/i18n";
  import { goToLine, policyExtensions, showMistakes } from "./yaml";

  interface Props {
    text: string;
    hidden: string[];
    mistakes: Mistake[];
    onchange: (text: string) => void;
  }

  let { text, hidden, mistakes, onchange }: Props = $props();

  let host: HTMLElement;
  let view = $state.raw<EditorView>();
  let following = false;

  export const goTo = (line: number) => view && goToLine(view, line);

  onMount(() => {
    const typed = (text: string) => following || onchange(text);
    const label = t("rules-editor-label");
    view = createEditor(
      host,
      { text, hidden, label, look: "file", onchange: typed },
      policyExtensions,
    );
    // An Escape that closed the editor's search is not for the screen.
    host.onkeydown = (event) => {
      if (event.key === "Escape" && event.defaultPrevented) event.stopPropagation();
    };
    return () => view?.destroy();
  });

  $effect(() => {
    if (!view || view.state.doc.eq(view.state.toText(text))) return;
    following = true;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    following = false;
  });

  $effect(() => view && showMistakes(view, mistakes));
</script>

<div class="frame">
  <div class="selectable" data-testid="text-editor" bind:this={host}></div>
</div>

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 140px;
    overflow: hidden;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
  }

  .frame:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  .selectable {
    position: absolute;
    inset: 0;
  }
</style>
