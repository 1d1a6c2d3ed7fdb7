import type { StagedChange, StagedProposal } from "../../contracts/pull-requests.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { headOf, type PullRecord } from "./record.ts";
import { type Remote, runGit } from "./remote.ts";

// The staging branch holds every task, and each version of one that was redone. A pull request gets commits of its own.

const treesOf = ({ deps, project }: Remote) => deps.projects.trees(project);

async function commitAsUser(remote: Remote, tree: string, parents: string[], message: string): Promise<string> {
  const { signs } = await remote.deps.projects.targets.commitHabits(remote.project);
  const options = [signs ? "--gpg-sign" : "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent])];
  return runGit(remote, ["commit-tree", ...options, tree], `${message}\n`);
}

/** One commit for each change. A staged commit that already stands in its place is taken as it is. */
async function stack(remote: Remote, changes: readonly StagedChange[], base: string): Promise<string | string[]> {
  const trees = treesOf(remote);
  let tip = base;
  for (const { from, to, wordedAs } of changes) {
    if (from === tip && to === wordedAs) {
      tip = to;
      continue;
    }
    const { tree, conflicts } = await trees.merge({ base: from, ours: tip, theirs: to });
    if (conflicts.length > 0) return conflicts;
    if (tree === (await trees.lookUp(`${tip}^{tree}`))) continue;
    const message = await runGit(remote, ["log", "-1", "--no-show-signature", "--format=%B", wordedAs, "--"]);
    tip = await commitAsUser(remote, tree, [tip], message);
  }
  return tip;
}

async function requirePassing(remote: Remote, { check, base }: StagedProposal, commit: string, parent: string) {
  const failure = await check(await treesOf(remote).lookUp(`${commit}^{tree}`), parent);
  if (failure) throw new GigaError("check_failed", say("forges.failsAlone", { base, ...failure }));
}

/** On the forge's base branch. Where that has moved on and conflicts, on the user's own: following can mend that. */
async function stackOnBase(remote: Remote, proposal: StagedProposal, remoteTip: string) {
  const { changes, baseTip, base, needsRemoteBase } = proposal;
  let conflicts: string[] = [];
  for (const standsOn of new Set(needsRemoteBase ? [remoteTip] : [remoteTip, baseTip])) {
    const stacked = await stack(remote, changes, standsOn);
    if (stacked === standsOn) throw new GigaError("conflict", say("forges.nothingNew", { base }));
    if (typeof stacked === "string") return { commit: stacked, standsOn };
    conflicts = stacked;
  }
  throw new GigaError("merge_conflict", say("forges.conflictsAlone", { base, files: listOf(conflicts, 10) }));
}

/** What was pushed is never rewritten. So a task's new version goes on top of it, and of any repair. */
async function revise(remote: Remote, record: PullRecord, commit: string, standsOn: string): Promise<string> {
  const trees = treesOf(remote);
  const head = headOf(record);
  if (await trees.isAncestor(head, commit)) return commit;
  const earlier = (await trees.lookUp(`${record.unrepaired}^{commit}`)) || head;
  const { tree } = await trees.mergePreferring("theirs", { base: earlier, ours: head, theirs: commit });
  if (tree === (await trees.lookUp(`${head}^{tree}`))) return head;
  const parents = (await trees.isAncestor(standsOn, head)) ? [head] : [head, standsOn];
  return commitAsUser(remote, tree, parents, "fix: revise the change after review");
}

/** The checked commit to push, and the one that the changes alone come to. */
export async function headFor(remote: Remote, proposal: StagedProposal, remoteTip: string, open?: PullRecord) {
  const { commit, standsOn } = await stackOnBase(remote, proposal, remoteTip);
  const head = open ? await revise(remote, open, commit, standsOn) : commit;
  await requirePassing(remote, proposal, head, standsOn);
  return { head, commit, standsOn };
}
