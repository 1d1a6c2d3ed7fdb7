import { useMemo, useState } from "react";
import { hasWords } from "../../../../../src/contracts/comment-words.ts";
import type { Diff, DropRequest } from "../../../../../src/review/api.ts";
import { saveComments, useComments, writeComment } from "../../../entities/session/comments.ts";
import { call } from "../../../shared/api/client.ts";
import { useAction } from "../../../shared/api/queries.ts";
import { t } from "../../../shared/lib/preferences.ts";
import { useSaved } from "../../../shared/lib/store.ts";
import { toast } from "../../../shared/ui/toasts.tsx";
import { type DiffFile, versionOf } from "./diff-rows.tsx";
import type { DiffLine } from "./patch.ts";

const MAX_QUOTED_LENGTH = 300;

/** `digest` is of the diff that was clicked, so that a second click cannot take whatever has moved under the pointer. */
async function dropPart({ sessionId: id, digest }: Diff, path: string, part: Partial<DropRequest>): Promise<void> {
  const { undoId } = await call("POST /api/sessions/{id}/drop", { id, body: { ...part, expect: digest } });
  toast(t("drop.done", { path }), () => call("DELETE /api/sessions/{id}/drop", { id, query: { undoId } }));
}

/** What a reader does to a diff: tick, unfold, comment and drop. */
export function useReview(diff: Diff, canDrop: boolean) {
  const { sessionId } = diff;
  const [viewed, setViewed] = useSaved<Record<string, string>>(`viewed.${sessionId}`, {});
  const [unfolded, setUnfolded] = useState<string[]>([]);
  const [editing, setEditing] = useState<string>();
  const all = useComments(sessionId, diff);
  const comments = useMemo(() => all.filter((one) => hasWords(one) || one.id === editing), [all, editing]);
  const dropping = useAction((drop: () => Promise<void>) => drop(), { refreshes: ["GET /api/sessions/{id}/diff"] });

  function tick(file: DiffFile, isViewed = viewed[file.path] !== versionOf(file)): void {
    const { [file.path]: _, ...others } = viewed;
    setViewed(isViewed ? { ...others, [file.path]: versionOf(file) } : others);
  }

  function startComment({ path }: DiffFile, { kind, text, before, after }: DiffLine): void {
    const id = crypto.randomUUID();
    const removed = kind === "removed";
    const place = { path, line: after ?? before ?? 0, removed, tree: removed ? diff.from : diff.to };
    writeComment(sessionId, { id, ...place, code: text.slice(0, MAX_QUOTED_LENGTH), text: "" });
    setEditing(id);
    // At once, so that it follows its line also while it is being written.
    saveComments(sessionId).catch(() => {});
  }

  function dropper({ path }: DiffFile, part: Partial<DropRequest>): (() => void) | undefined {
    return canDrop ? () => void (dropping.isPending || dropping.mutate(() => dropPart(diff, path, part))) : undefined;
  }

  const unfold = ({ path }: DiffFile): void => setUnfolded([...unfolded, path]);
  return { sessionId, viewed, tick, unfolded, unfold, comments, editing, setEditing, startComment, dropper };
}

export type Review = ReturnType<typeof useReview>;
