import { useNavigate, useSearch } from "@tanstack/react-router";
import { createStore, type Store, savedStore } from "../../shared/lib/store.ts";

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

export const INSPECTOR_TABS = ["changes", "files", "checks", "details"] as const;
export type InspectorTab = (typeof INSPECTOR_TABS)[number];

export interface SessionView {
  terminal?: true | undefined;
  tab?: InspectorTab | "none" | undefined;
  scope?: "session" | "turn" | undefined;
  /** Whose turn, when it is not the latest. */
  run?: string | undefined;
  file?: string | undefined;
}

/** What the inspector shows is part of the address. */
export function useSessionView(): [SessionView, (view: SessionView) => void] {
  const navigate = useNavigate({ from: "/sessions/$id" });
  return [useSearch({ from: "/sessions/$id" }), (search) => void navigate({ search })];
}
