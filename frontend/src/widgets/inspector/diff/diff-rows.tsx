import { Undo2Icon } from "lucide-react";
import { useMemo } from "react";
import type { Diff } from "../../../../../src/review/api.ts";
import { cx } from "../../../shared/lib/format.ts";
import { t, tOr } from "../../../shared/lib/preferences.ts";
import { Code, extensionOf, LineCounts, revealControls } from "../../../shared/ui/code.tsx";
import { IconButton, Toggle } from "../../../shared/ui/controls.tsx";
import { Badge } from "../../../shared/ui/layout.tsx";
import type { DiffLine } from "./patch.ts";
import { changedWords } from "./words.ts";

export type DiffFile = Diff["files"][number];

const TINTS = { added: "bg-added [&_mark]:bg-good/20", removed: "bg-removed [&_mark]:bg-bad/15", context: "" };
const SIGNS = { added: "+", removed: "−", context: " " };
export const MAX_SHOWN_LENGTH = 2000;

const PLAIN_MODE = "100644";

/** What a tick of "Viewed" is about: the content, and whether it is a program or a link. */
export const versionOf = ({ object, mode }: DiffFile): string => (mode === PLAIN_MODE ? object : `${object} ${mode}`);

/** A file's kind where it has changed, or where its lines alone would mislead. */
function kindOf({ mode, oldMode }: DiffFile): string {
  const modes = [...new Set([oldMode, mode])].filter((one) => Number(one) !== 0);
  const isUnremarkable = modes.join() === PLAIN_MODE || (mode === oldMode && mode.startsWith("100"));
  return isUnremarkable ? "" : modes.map((one) => tOr(`mode.${one}`, one)).join(" → ");
}

export function HunkHeader({ text, onDrop }: { text: string; onDrop: (() => void) | undefined }) {
  return (
    <div className="flex items-center bg-side pr-2 pl-3">
      <p className="code mr-auto truncate whitespace-nowrap! text-muted">{text}</p>
      {onDrop && <IconButton label={t("drop.hunk")} icon={Undo2Icon} onClick={onDrop} />}
    </div>
  );
}

export function FileHeader({
  file,
  viewed,
  stale,
  onViewed,
  onDrop,
}: {
  file: DiffFile;
  viewed: boolean;
  stale: boolean;
  onViewed(viewed: boolean): void;
  onDrop: (() => void) | undefined;
}) {
  const kind = kindOf(file);
  return (
    <div className="flex h-9 items-center gap-2 border-y bg-side px-3 text-sm">
      <h3 className="truncate font-medium" title={file.path}>
        {file.oldPath && <span className="font-normal text-muted">{file.oldPath} → </span>}
        {file.path}
      </h3>
      {file.status !== "modified" && <Badge>{t(`file.${file.status}`)}</Badge>}
      {kind && <Badge tone="warn">{kind}</Badge>}
      {stale && <Badge tone="warn">{t("diff.stale")}</Badge>}
      <span className="mr-auto" />
      {!file.binary && <LineCounts {...file} />}
      <Toggle label={t("diff.viewed")} checked={viewed} onChange={onViewed} />
      {onDrop && <IconButton label={t("drop.file", { path: file.path })} icon={Undo2Icon} onClick={onDrop} />}
    </div>
  );
}

function LineText({ line: { text, other }, path }: { line: DiffLine; path: string }) {
  const shown = revealControls(text.slice(0, MAX_SHOWN_LENGTH)) + (text.length > MAX_SHOWN_LENGTH ? "…" : "");
  const marks = useMemo(() => changedWords(shown, other && revealControls(other)), [shown, other]);
  return <Code text={shown} language={extensionOf(path)} marks={marks} />;
}

export function LineCell({
  line,
  path,
  old,
  onPick,
}: {
  line: DiffLine | undefined;
  path: string;
  old?: boolean;
  onPick(line: DiffLine): void;
}) {
  if (!line) return <div className="flex-1 basis-0 bg-side" />;
  return (
    <button
      type="button"
      // The keyboard reaches a line through the cursor.
      tabIndex={-1}
      title={t("comment.add")}
      className={cx(
        "code flex min-w-0 flex-1 basis-0 text-left select-text hover:bg-wash",
        TINTS[line.kind] || "bg-page",
      )}
      // A drag that selects text is not a click on the line.
      onClick={() => getSelection()?.isCollapsed !== false && onPick(line)}
    >
      <span className="w-11 shrink-0 pr-2 text-right text-muted select-none">
        {old ? line.before : (line.after ?? line.before)}
      </span>
      <span className="w-4 shrink-0 text-muted select-none">{SIGNS[line.kind]}</span>
      <span className="min-w-0 pr-2">
        <LineText line={line} path={path} />
        {line.ending && (
          <span className="ml-2 rounded border px-1 text-xs text-muted select-none">{t(`line.${line.ending}`)}</span>
        )}
      </span>
    </button>
  );
}
