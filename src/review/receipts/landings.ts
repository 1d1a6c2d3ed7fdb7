import type { Trees } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import { treeOfLatestApply } from "../format-1.ts";
import type { ReviewDeps } from "../models.ts";
import type { Entry } from "./models.ts";

const LANDING_EVENTS = [
  "change.applied",
  "change.unapplied",
  "change.committed",
  "change.uncommitted",
  "change.landed",
  "change.unlanded",
  "change.pushed",
  "change.proposed",
] as const;

const NOWHERE = { kind: "landing", commit: null, pullRequest: null } as const;

/** Everything that landed and was not taken back. It is read from the events, which a discard does not erase. */
export async function landingEntries(
  { sessions }: ReviewDeps,
  session: Session,
  trees: Trees,
): Promise<Entry<"landing">[]> {
  const treeOf = (commit: string): Promise<string> => trees.lookUp(`${commit}^{tree}`);
  const applies: Entry<"landing">[] = [];
  const commits = new Map<string, Entry<"landing">>();
  async function commitEntry(commit: string, branch: string): Promise<Entry<"landing">> {
    const entry = commits.get(commit) ?? { ...NOWHERE, way: "commit", tree: await treeOf(commit), commit, branch };
    commits.set(commit, entry);
    return entry;
  }

  let pullRequest: string | null = null;
  const events = [...sessions.eventsOfTypes(session.id, LANDING_EVENTS)];
  for (const { type, data } of events) {
    if (type === "change.applied" && data.files.length > 0) {
      applies.push({ ...NOWHERE, way: "apply", tree: data.tree ?? "" });
    }
    if (type === "change.unapplied") applies.pop();
    if (type === "change.committed") await commitEntry(data.commit, data.branch);
    if (type === "change.landed") {
      const { commit, branch, checkedTree: tree, checks, flaky } = data;
      const checked = tree ? { checked: { tree, checks, flaky } } : {};
      commits.set(commit, { ...NOWHERE, way: "land", tree: await treeOf(commit), commit, branch, ...checked });
    }
    if (type === "change.uncommitted" || type === "change.unlanded") commits.delete(data.commit);
    if (type === "change.pushed") (await commitEntry(data.commit, data.branch)).remote = data.remote;
    if (type === "change.proposed") pullRequest = data.url;
  }

  const latestApply = applies.at(-1);
  if (latestApply) latestApply.tree ||= await treeOfLatestApply(session, trees);
  // A commit is in the session's record before it is in its events.
  const { workspace, published } = session;
  if (published.commit) await commitEntry(published.commit, workspace.branch ?? "");
  const proposed = [...commits.values()].findLast(({ way, remote }) => way === "commit" && remote);
  if (proposed) proposed.pullRequest = pullRequest ?? published.pullRequest;
  return [...applies, ...commits.values()];
}
