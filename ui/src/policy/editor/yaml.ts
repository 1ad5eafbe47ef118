// The text editor as a policy needs it: YAML, with each mistake written under its line.
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics, setDiagnosticsEffect, type Diagnostic } from "@codemirror/lint";
import { StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Mistake } from "../../bindings/Mistake";
import "../../previews/colours.css";

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--syntax-comment)" },
  { tag: tags.propertyName, color: "var(--syntax-property)" },
  { tag: tags.string, color: "var(--syntax-string)" },
]);

const theme = EditorView.theme({
  // Its own underline is a `data:` image, which the content security policy refuses.
  ".cm-lintRange.cm-lintRange-error": {
    backgroundImage: "none",
    textDecorationLine: "underline",
    textDecorationStyle: "wavy",
    textDecorationColor: "var(--danger)",
    textUnderlineOffset: "3px",
  },
  // The note under the line says the same.
  ".cm-tooltip-hover": { display: "none" },
  ".mistake": {
    padding: "2px 10px 2px 7px",
    borderLeft: "3px solid var(--danger)",
    background: "var(--danger-soft)",
    color: "var(--danger)",
    fontFamily: "var(--font-ui)",
    whiteSpace: "pre-wrap",
  },
});

class Note extends WidgetType {
  constructor(readonly message: string) {
    super();
  }

  override eq(other: Note) {
    return other.message === this.message;
  }

  toDOM() {
    const element = document.createElement("div");
    element.className = "mistake";
    element.textContent = this.message;
    return element;
  }
}

const noteOf = ({ to, message }: Diagnostic) =>
  Decoration.widget({ widget: new Note(message), block: true, side: 1 }).range(to);

const notes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(before, { changes, effects }) {
    const found = effects.find((effect) => effect.is(setDiagnosticsEffect));
    return found ? Decoration.set(found.value.map(noteOf), true) : before.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const policyExtensions = [yaml(), syntaxHighlighting(colours), notes, theme];

const lineAt = (doc: Text, number: number) => doc.line(Math.min(Math.max(number, 1), doc.lines));

export function showMistakes(view: EditorView, mistakes: Mistake[]) {
  const diagnostics = mistakes.map(({ line, message }): Diagnostic => {
    const { to, text } = lineAt(view.state.doc, line);
    return { from: to - text.trimStart().length, to, severity: "error", message };
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export function goToLine(view: EditorView, line: number) {
  const anchor = lineAt(view.state.doc, line).to;
  const effects = EditorView.scrollIntoView(anchor, { y: "center" });
  view.dispatch({ selection: { anchor }, effects });
  view.focus();
}
