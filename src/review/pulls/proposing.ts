import type { StagedProposal } from "../../contracts/pull-requests.ts";
import { GigaError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import { sha256 } from "../../core/security.ts";
import type { Forge, NewPull, Opened } from "../forges/models.ts";
import { refuseSecrets, secretsToPublish } from "../publishing/secrets.ts";
import { bodyOf, templateAt } from "./body.ts";
import { headOf, PullRecord } from "./record.ts";
import { fetchBranch, pushCommit, pushedBranches, type Remote } from "./remote.ts";
import { headFor } from "./stacking.ts";
import type { PullStore } from "./store.ts";
import { readPulls } from "./watching.ts";

/** Asking before and after, it opens no second one when an answer was lost. */
export async function openOnce(forge: Forge, pull: NewPull): Promise<Opened> {
  async function existing(): Promise<Opened | undefined> {
    const found = await forge.find(pull.branch);
    return found?.state === "OPEN" ? found : undefined;
  }
  async function afterAll(error: unknown): Promise<Opened> {
    const found = await existing().catch(() => undefined);
    if (found) return found;
    throw error;
  }
  const { number, url } = (await existing()) ?? (await forge.open(pull).catch(afterAll));
  return { number, url };
}

/** The pull request would show them, and nobody asked to publish them. */
async function refuseUnpushedBase(
  { deps, project, remotes }: Remote,
  { base, baseTip }: StagedProposal,
  remoteTip: string,
) {
  const count = (await deps.projects.trees(project).history(baseTip, [remoteTip])).length;
  if (count > 0)
    throw new GigaError("conflict", say("publishing.baseIsAhead", { base, count, remote: remotes.base.name }));
}

/** A branch that an earlier pull request left behind is not written over. */
async function freeBranch(remote: Remote, wanted: string, head: string): Promise<string> {
  const trees = remote.deps.projects.trees(remote.project);
  const taken = await pushedBranches(remote, wanted);
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    const tip = taken.get(name);
    if (!tip || ((await trees.lookUp(`${tip}^{commit}`)) && (await trees.isAncestor(tip, head)))) return name;
  }
}

async function stillOpen(remote: Remote, store: PullStore, key: string): Promise<PullRecord | undefined> {
  const known = store.latest(remote.project, key);
  if (known?.state !== "OPEN") return undefined;
  if (known.opened && remote.located) await readPulls(remote, store, [known]);
  const record = store.get(known.id);
  return record.state === "OPEN" ? record : undefined;
}

/** Stores the commit that is to be pushed, so that another try pushes the same one. */
async function prepare(remote: Remote, store: PullStore, proposal: StagedProposal, remoteTip: string) {
  const { deps, project } = remote;
  const { key, base, title, tasks, sessionIds, versions } = proposal;
  const open = await stillOpen(remote, store, key);
  if (open?.versions.join() === versions.join()) return open;
  if (open?.repair && open.isFollowed) throw new GigaError("session_busy", say("forges.beingRepaired", { title }));

  const { head, commit, standsOn } = await headFor(remote, proposal, remoteTip, open);
  const push = { remote: remote.remotes.push.name, base: standsOn, tip: head, pushed: standsOn };
  if (!proposal.allowSecrets)
    refuseSecrets(await secretsToPublish(deps, { project }, { push, tree: head }, proposal.env));
  const made = { title, tasks, sessionIds, versions, unrepaired: commit };
  if (open) return store.signal(open.id, { type: "revised", head, made });
  const branch = await freeBranch(remote, proposal.branch, head);
  return store.add(PullRecord.parse({ ...made, id: newId("pull"), project, key, base, branch, heads: [head] }));
}

export async function proposeStaged(remote: Remote, store: PullStore, proposal: StagedProposal): Promise<PullRecord> {
  const { deps, project, located } = remote;
  const { base, title, draft } = proposal;
  const remoteTip = await fetchBranch(remote, "base", base);
  await refuseUnpushedBase(remote, proposal, remoteTip);
  const earlierTitle = store.latest(project, proposal.key)?.title;
  const record = await prepare(remote, store, proposal, remoteTip);
  const { id, branch } = record;
  const sessions = record.sessionIds.flatMap((sessionId) => deps.sessions.session(sessionId) ?? []);
  await pushCommit(remote, branch, headOf(record), sessions.find(deps.execution.processes.isSandboxed));
  if (!located) return record;

  const body = bodyOf(proposal.description, await templateAt(deps.projects.trees(project), remoteTip));
  const isRetitled = proposal.isTitleChosen || earlierTitle !== title;
  if (record.opened && (record.body !== sha256(body) || isRetitled)) {
    await located.forge.edit(record.opened.number, { body, title: isRetitled ? title : undefined });
  }
  const opened = record.opened ?? (await openOnce(located.forge, { branch, base, title, body, draft }));
  return store.signal(id, { type: "described", opened, title, body: sha256(body) });
}
