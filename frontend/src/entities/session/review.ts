import { useNavigate, useSearch } from "@tanstack/react-router";
import { createStore } from "../../shared/lib/store.ts";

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
