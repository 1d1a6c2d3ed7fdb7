import { useEffect, useMemo } from "react";
import { hasWords, withComments } from "../../../../src/contracts/comment-words.ts";
import type { Diff, LineComment } from "../../../../src/review/api.ts";
import { call } from "../../shared/api/client.ts";
import { refresh, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { savedStore, useStore } from "../../shared/lib/store.ts";
import { connected } from "../../shared/streaming/stream.ts";
import { showFailure, toast } from "../../shared/ui/toasts.tsx";

// Comments belong to the service. Until it has a comment's latest words, they are also kept in the browser.

const ROUTE = "GET /api/sessions/{id}/comments";

const unsavedOf = (sessionId: string) => savedStore<LineComment[]>(`comments.${sessionId}`, []);

export function writeComment(sessionId: string, comment: LineComment): void {
  const unsaved = unsavedOf(sessionId);
  unsaved.set([...unsaved.get().filter(({ id }) => id !== comment.id), comment]);
}

let saving: Promise<unknown> = Promise.resolve();

/** Hands the service all that was written so far. */
export function saveComments(id: string): Promise<void> {
  const unsaved = unsavedOf(id);
  const saved = saving.then(async () => {
    const written = unsaved.get();
    if (written.length === 0) return;
    for (const body of written) await call("PUT /api/sessions/{id}/comments", { id, body });
    await refresh(ROUTE);
    unsaved.set(unsaved.get().filter((comment) => !written.includes(comment)));
  });
  saving = saved.catch(() => {});
  return saved;
}

async function remove(id: string, comments: readonly LineComment[]): Promise<void> {
  if (comments.length === 0) return;
  await saveComments(id);
  await call("POST /api/sessions/{id}/comments/remove", { id, body: { comments: [...comments] } });
  await refresh(ROUTE);
}

export function removeComment(sessionId: string, comment: LineComment): void {
  function putBack(): Promise<void> {
    writeComment(sessionId, comment);
    return saveComments(sessionId);
  }
  remove(sessionId, [comment]).then(() => hasWords(comment) && toast(t("comment.removed"), putBack), showFailure);
}

/** A session's comments, at their lines in this diff if one is given. */
export function useComments(sessionId: string | null | undefined, diff?: Diff): LineComment[] {
  const id = sessionId ?? "";
  const query = { from: diff?.from, to: diff?.to };
  const stored = useApi(ROUTE, { id, query }, { enabled: id !== "", keep: true }).data?.items;
  const unsaved = useStore(unsavedOf(id));
  const isConnected = useStore(connected);
  useEffect(() => {
    if (isConnected) saveComments(id).catch(() => {});
  }, [id, isConnected]);
  return useMemo(() => {
    const all = new Map(stored?.map((comment) => [comment.id, comment]));
    for (const comment of unsaved) all.set(comment.id, { ...(all.get(comment.id) ?? comment), text: comment.text });
    return [...all.values()];
  }, [stored, unsaved]);
}

/** Sends a text with these comments, each under its line as that is now. Any other, or any that is reworded meanwhile, stays. */
export async function sendWithComments<Reply>(
  sessionId: string | null | undefined,
  text: string,
  shown: readonly LineComment[],
  send: (message: string) => Promise<Reply>,
): Promise<Reply> {
  if (!sessionId || shown.length === 0) return send(text);
  await saveComments(sessionId);
  const { items } = await call(ROUTE, { id: sessionId, query: {} });
  const comments = items.filter((comment) => hasWords(comment) && shown.some(({ id }) => id === comment.id));
  const reply = await send(withComments(text, comments));
  await remove(sessionId, comments).catch(showFailure);
  return reply;
}
