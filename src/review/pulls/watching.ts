import type { Pull } from "../forges/models.ts";
import type { PullRecord } from "./record.ts";
import { fetchBranch, type Remote, requireForge } from "./remote.ts";
import type { PullStore } from "./store.ts";

/** The commit of the base branch that has the merge. It is fetched, so that git can later tell whether the user has it. */
async function mergeCommitOf(remote: Remote, { base }: PullRecord, { mergeCommit, head }: Pull): Promise<string> {
  const tip = await fetchBranch(remote, "base", base);
  return (await remote.deps.projects.branches.lookUp(remote.project, `${mergeCommit ?? head}^{commit}`)) || tip;
}

/** Asks the forge how these stand, and stores that. Gives its answers, by record. */
export async function readPulls(remote: Remote, store: PullStore, records: readonly PullRecord[]) {
  const pulls = await requireForge(remote).forge.read(records.flatMap(({ opened }) => opened?.number ?? []));
  const found = new Map<string, Pull>();
  for (const record of records) {
    const pull = pulls.find(({ number }) => number === record.opened?.number);
    if (!pull) continue;
    const { state } = pull;
    const checks = pull.checks.map(({ name, status, url }) => ({ name, status, url }));
    const mergeCommit = state === "MERGED" ? (record.mergeCommit ?? (await mergeCommitOf(remote, record, pull))) : null;
    store.signal(record.id, { type: "seen", state, checks, mergeCommit });
    found.set(record.id, pull);
  }
  return found;
}
