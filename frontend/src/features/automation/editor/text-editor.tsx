import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useRef } from "react";

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--syntax-name)" },
  { tag: tags.string, color: "var(--syntax-string)" },
  { tag: [tags.number, tags.bool, tags.atom], color: "var(--syntax-literal)" },
  { tag: tags.comment, color: "var(--color-muted)" },
]);

const LOOK = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--text-sm)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--color-ink)", padding: "12px 0" },
  ".cm-gutters": { backgroundColor: "var(--color-side)", color: "var(--color-muted)", border: "none" },
  ".cm-tooltip": { backgroundColor: "var(--color-raised)", border: "1px solid var(--color-line)" },
});

interface Props {
  /** Its ending chooses the syntax. */
  path: string;
  text: string;
  problem: { line: number; message: string } | undefined;
  onChange(text: string): void;
}

function markProblem(view: EditorView, problem: Props["problem"]): void {
  const { doc } = view.state;
  const marks = (problem ? [problem] : []).map(({ line, message }) => {
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return { from, to, message, severity: "error" as const };
  });
  view.dispatch(setDiagnostics(view.state, marks));
}

export function TextEditor({ path, text, problem, onChange }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useRef({ text, onChange });
  latest.current = { text, onChange };

  useEffect(() => {
    // In a shadow root CodeMirror adopts its style sheet, which the content security policy allows.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    const created = new EditorView({
      root,
      parent: root,
      doc: latest.current.text,
      extensions: [
        [lineNumbers(), lintGutter(), highlightSpecialChars(), history(), EditorView.lineWrapping, LOOK],
        keymap.of([...defaultKeymap, ...historyKeymap]),
        [path.endsWith(".toml") ? StreamLanguage.define(toml) : yaml(), syntaxHighlighting(COLOURS)],
        EditorView.contentAttributes.of({ "aria-label": path, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && state.doc.toString() !== latest.current.text) latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    view.current = created;
    created.focus();
    return () => created.destroy();
  }, [path]);

  useEffect(() => {
    const shown = view.current?.state.doc;
    if (shown && shown.toString() !== text) {
      view.current?.dispatch({ changes: { from: 0, to: shown.length, insert: text } });
    }
  }, [text]);
  useEffect(() => view.current && markProblem(view.current, problem), [problem?.line, problem?.message]);

  return <div ref={host} data-text-field className="min-h-0 flex-1 overflow-hidden" />;
}
