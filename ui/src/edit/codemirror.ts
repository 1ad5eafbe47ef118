// The text editor. It is large, so it is loaded when it is first needed.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Typable } from "../bindings/Typable";
import { t } from "../lib/i18n";

export interface Options extends Typable {
  label: string;
  /** A file fills its pane and has line numbers. A form's field grows with its text. */
  look: "file" | "code" | "prose";
  readOnly?: boolean;
  onchange: (text: string) => void;
}

const PHRASES = {
  Find: "find",
  Replace: "replace-with",
  next: "next",
  previous: "previous",
  "match case": "case",
  regexp: "pattern",
  "by word": "word",
  replace: "replace",
  "replace all": "replace-all",
  close: "close",
  "Go to line": "line",
  go: "go",
  "current match": "match",
  "on line": "on-line",
  "replaced $ matches": "replaced",
  "replaced match on line $": "replaced-on",
};

const control = {
  height: "24px",
  padding: "0 8px",
  border: "1px solid var(--border-strong)",
  borderRadius: "var(--radius-sm)",
  background: "var(--surface)",
  color: "inherit",
  font: "inherit",
};

const theme = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", fontSize: "var(--text-sm)" },
  "&.cm-focused": { outline: "none" },
  "&.prose": { fontSize: "var(--text-md)" },
  "&.prose .cm-scroller": { fontFamily: "var(--font-ui)" },
  ".cm-scroller": { overflow: "auto", fontFamily: "var(--font-mono)", lineHeight: "20px" },
  ".cm-content": { padding: "5px 0", caretColor: "var(--text) !important", cursor: "text" },
  ".cm-line": { padding: "0 10px" },
  ".cm-gutters": {
    borderRight: "1px solid var(--border)",
    background: "var(--surface-sunken)",
    color: "var(--text-muted)",
  },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "44px", padding: "0 8px" },
  ".cm-activeLineGutter": { background: "var(--surface-hover)", color: "var(--text)" },
  ".cm-panels": { background: "var(--surface-sunken)", color: "var(--text)" },
  ".cm-panels-top": { borderBottom: "1px solid var(--border)" },
  ".cm-panel.cm-search": { padding: "6px 28px 6px 16px" },
  ".cm-panel.cm-search label": {
    display: "inline-flex",
    alignItems: "center",
    fontSize: "inherit",
  },
  ".cm-panel.cm-search [name=select]": { display: "none" },
  ".cm-panel.cm-search [name=close]": { top: "8px", right: "12px", color: "inherit" },
  ".cm-panel input": { accentColor: "var(--accent)" },
  ".cm-panel :focus-visible": { outline: "2px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-textfield::placeholder": { color: "var(--text-muted)" },
  ".cm-textfield": control,
  ".cm-button": control,
  ".cm-searchMatch": { background: "var(--warning-soft)", outline: "1px solid var(--warning)" },
  ".cm-searchMatch-selected": { outlineWidth: "2px" },
  ".mark": {
    margin: "0 2px",
    padding: "1px 0.5ch",
    borderRadius: "3px",
    background: "var(--warning-soft)",
    boxShadow: "inset 0 0 0 1px var(--warning)",
    color: "var(--warning)",
    font: "0.85em var(--font-mono)",
  },
});

function mark(code: number): HTMLElement {
  const element = document.createElement("span");
  const name = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  element.className = "mark";
  element.role = "img";
  element.textContent = name;
  element.title = element.ariaLabel = t("preview-hidden-character", { name });
  return element;
}

/**
 * CodeMirror writes its styles at run time. The content security policy refuses a `<style>`
 * element, and inside a shadow root CodeMirror uses a constructed style sheet in its place.
 */
export function createEditor(
  host: HTMLElement,
  options: Options,
  more: Extension = [],
): EditorView {
  const { text, hidden, label, look, readOnly = false, onchange } = options;
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const escaped = hidden.map((character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  const phrases = Object.entries(PHRASES).map(([phrase, id]) => [phrase, t(`editor-${id}`)]);
  // These two belong to the card: to review the edit, and to leave it.
  const keys = defaultKeymap.filter(({ key }) => key !== "Mod-Enter" && key !== "Escape");
  return new EditorView({
    root,
    parent: root,
    doc: text,
    extensions: [
      theme,
      look === "file" ? [lineNumbers(), highlightActiveLineGutter()] : [],
      more,
      history(),
      search({ top: true }),
      keymap.of([...keys, ...historyKeymap, ...searchKeymap]),
      indentUnit.of(/^\t/m.test(text) ? "\t" : "  "),
      highlightSpecialChars({
        addSpecialChars: new RegExp(`[${escaped.join("")}]`, "u"),
        render: mark,
      }),
      EditorState.readOnly.of(readOnly),
      EditorState.phrases.of(Object.fromEntries(phrases)),
      EditorView.lineWrapping,
      EditorView.editorAttributes.of({ class: look }),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onchange(state.doc.toString());
      }),
    ],
  });
}
