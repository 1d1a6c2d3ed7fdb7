import { useNavigate, useSearch } from "@tanstack/react-router";
import { t } from "../../shared/lib/preferences.ts";
import { createStore, type Store, savedStore } from "../../shared/lib/store.ts";
import { toast } from "../../shared/ui/toasts.tsx";

export interface LineComment {
  id: string;
  path: string;
  line: number;
  /** The line is one that the change removes. */
  removed: boolean;
  code: string;
  text: string;
}

export const commentsOf = (sessionId: string): Store<LineComment[]> => savedStore(`comments.${sessionId}`, []);

export function removeComment(sessionId: string, id: string): void {
  const store = commentsOf(sessionId);
  const removed = store.get().find((comment) => comment.id === id);
  store.set(store.get().filter((comment) => comment !== removed));
  if (removed?.text.trim()) toast(t("comment.removed"), async () => store.set([...store.get(), removed]));
}

/** The message for the agent: what was typed, then each comment under the line that it is about. */
export function withComments(text: string, comments: readonly LineComment[]): string {
  const notes = comments.map(
    ({ path, line, removed, code, text: note }) =>
      `${path}:${line}${removed ? " (removed line)" : ""}\n> ${code}\n${note}`,
  );
  return [text, ...(notes.length > 0 ? ["Review comments:", ...notes] : [])].filter(Boolean).join("\n\n");
}

/** The digest of the diff that is on screen. Nothing is landed without one. */
export const shownDigest = createStore<string | undefined>(undefined);

/** An edit in the terminal sends no event, so while it is open the inspector looks again this often. */
export const TERMINAL_POLL_MS = 1500;

export const INSPECTOR_TABS = ["changes", "files", "checks", "preview", "details"] as const;
export type InspectorTab = (typeof INSPECTOR_TABS)[number];

export interface SessionView {
  terminal?: true | undefined;
  tab?: InspectorTab | "none" | undefined;
  scope?: "session" | "turn" | undefined;
  /** Whose turn, when it is not the latest. */
  run?: string | undefined;
  file?: string | undefined;
}

/** What the inspector and the terminal show is part of the address. A change to one leaves the other as it is. */
export function useSessionView(): [SessionView, (view: SessionView) => void] {
  const navigate = useNavigate({ from: "/sessions/$id" });
  const show = (next: SessionView): void =>
    void navigate({
      search: (view: SessionView) => ("tab" in next ? { terminal: view.terminal, ...next } : { ...view, ...next }),
    });
  return [useSearch({ from: "/sessions/$id" }), show];
}
