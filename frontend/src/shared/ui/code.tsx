import { memo, useDeferredValue, useEffect } from "react";
import { cx } from "../lib/format.ts";
import { t } from "../lib/preferences.ts";
import { createStore, useStore } from "../lib/store.ts";
import { Scroller } from "./layout.tsx";
import { marked, type Span } from "./marks.tsx";

const MAX_HIGHLIGHTED_LENGTH = 6000;

const highlighter = createStore<typeof import("./syntax.tsx") | undefined>(undefined);

/** Plain until the highlighter, which is a large download, has arrived. */
export const Code = memo(({ text, language: name, marks = [] }: { text: string; language: string; marks?: Span[] }) => {
  // Its arrival colours every line on the page, which React then does a few lines at a time.
  const syntax = useDeferredValue(useStore(highlighter));
  useEffect(() => {
    if (!syntax) import("./syntax.tsx").then(highlighter.set, () => {});
  }, [syntax]);
  return syntax && text.length <= MAX_HIGHLIGHTED_LENGTH ? syntax.highlight(text, name, marks) : marked(text, 0, marks);
});

export const extensionOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);

/** Shows characters that could hide or reorder text that a person is about to judge. */
export function revealControls(text: string): string {
  return text.replace(
    /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `‹${character.charCodeAt(0).toString(16)}›`,
  );
}

/** The lines of a proposed edit. */
export function EditPreview({ patch }: { patch: string }) {
  const runs = revealControls(patch).match(/(?:^\+.*\n?)+|(?:^-.*\n?)+|(?:^(?![+-]).*\n?)+/gm) ?? [];
  return (
    <Scroller label={t("edit.preview")} className="code max-h-64 rounded-md border bg-side py-1">
      {runs.map((lines, index) => (
        <div key={index} className={cx("px-2.5", lines[0] === "+" && "bg-added", lines[0] === "-" && "bg-removed")}>
          {lines}
        </div>
      ))}
    </Scroller>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="shrink-0 text-xs whitespace-nowrap tabular-nums">
      <span className="text-good">+{added}</span> <span className="text-bad">−{removed}</span>
    </span>
  );
}
