import type { ChangedFile } from "../../contracts/execution.ts";
import type { ChangeState, Totals } from "../../contracts/workspace.ts";
import { sha256 } from "../../core/security.ts";
import type { Manifest } from "../models.ts";

/** The part of a session's record that only `evolve` changes. */
export type SessionChange = Pick<Manifest, "id" | "workspace" | "changes" | "published" | "rewound" | "native">;

/** Names a session's content. The same files on another base are another change. */
export const digestOf = (base: string, tree: string): string => sha256(`${base}\n${tree}`);

export function totalsOf(files: readonly ChangedFile[]): Totals {
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + file[key], 0);
  return { files: files.length, added: sum("added"), removed: sum("removed") };
}

/** One word for where a change stands. A landing counts only until the content changes again. */
export function stateOf({ workspace, changes, published }: SessionChange): ChangeState {
  const { digest, revisions } = workspace;
  const isPresent = (other: string | null | undefined): boolean => digest !== null && digest === other;
  if (workspace.state === "discarded") return "discarded";
  if (isPresent(workspace.landed?.digest)) return "landed";
  if (workspace.conflicts.length > 0 || isPresent(workspace.collidedDigest)) return "conflicted";
  if (isPresent(published.digest) && !published.partial) return "committed";
  if (changes.files === 0) return revisions?.mergeBase === revisions?.start ? "none" : "applied";
  if (workspace.kind === "in-place") return "applied";
  return workspace.allReviewed ? "reviewed" : "ready";
}

/** The workspace to make. After a discard, the name that was pushed still belongs to the old change and its pull request. */
export function workspaceToMake({ workspace, published }: SessionChange): SessionChange["workspace"] {
  if (workspace.state !== "discarded" || !published.pushed || !workspace.branch) return workspace;
  const branch = workspace.branch.replace(/(?:-v(\d{1,4}))?$/, (_, version = "1") => `-v${Number(version) + 1}`);
  return { ...workspace, branch };
}
