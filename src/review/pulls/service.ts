import type { Caller, PullRequest, PullRequests } from "../../contracts/pull-requests.ts";
import { GigaError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import type { Session } from "../../sessions/api.ts";
import type { ReviewDeps } from "../models.ts";
import { createFollower } from "./following.ts";
import { proposeStaged } from "./proposing.ts";
import { PullRecord, proposalOf } from "./record.ts";
import { fetchBranch, type Remote, remoteOf, requireForge } from "./remote.ts";
import { openPullStore, type PullStore } from "./store.ts";
import { readPulls } from "./watching.ts";

export interface Pulls extends PullRequests {
  /** Asks the forge for the session's pull request. */
  ofSession(typed: string, caller: Caller): Promise<PullRequest>;
}

/** A session's pull request is found by its branch, whoever opened it. */
async function recordOfSession(remote: Remote, store: PullStore, session: Session): Promise<PullRecord> {
  const { id, project, title, workspace, published } = session;
  const branch = workspace.branch ?? "";
  const known = store
    .of(project)
    .findLast(({ sessionIds, opened, state }) => sessionIds.includes(id) && opened && state === "OPEN");
  if (known && (known.tasks.length > 0 || known.branch === branch)) return known;
  const found = await requireForge(remote).forge.find(branch);
  if (!found) throw new GigaError("not_found", say("publishing.noPullRequest"));
  const { number, url, base } = found;
  const earlier = store.of(project).find(({ opened }) => opened?.url === url);
  const about = { project, title, branch, base, key: id, sessionIds: [id], tasks: [], heads: [published.pushed ?? ""] };
  return earlier ?? store.add(PullRecord.parse({ ...about, id: newId("pull"), opened: { number, url } }));
}

async function follow(remote: Remote, store: PullStore, record: PullRecord): Promise<PullRecord> {
  if (record.isFollowed || record.state !== "OPEN" || !record.opened) return record;
  if (record.repair) return store.signal(record.id, { type: "go-on" });
  return store.signal(record.id, { type: "follow", head: await fetchBranch(remote, "push", record.branch) });
}

/** Those of tasks go with the tasks, which can outlive their sessions. */
function removeWithSessions({ sessions }: ReviewDeps, store: PullStore): void {
  sessions.watch((changedId) => {
    if (sessions.session(changedId)) return;
    for (const { id, tasks, sessionIds } of store.all()) {
      if (tasks.length === 0 && !sessionIds.some(sessions.session)) store.delete(id);
    }
  });
}

export function createPulls(deps: ReviewDeps): Pulls {
  const store = openPullStore(deps.runtime.records);
  removeWithSessions(deps, store);

  async function readOfSession(typed: string, caller: Caller) {
    const { session } = deps.sessions.resolve(typed);
    const remote = await remoteOf(deps, session.project, session.workspace.baseBranch, caller);
    const { id } = await recordOfSession(remote, store, session);
    await readPulls(remote, store, [store.get(id)]);
    return { remote, record: store.get(id) };
  }

  return {
    watch: store.watch,
    remove: store.delete,
    list: (project) => store.of(project).map(proposalOf),
    follower: (project, caller) => createFollower(deps, store, project, caller),
    news: () =>
      store.all().flatMap((record) =>
        record.news.map((item, index) => ({
          ...item,
          id: `${record.id}/${index}`,
          project: record.project,
          proposal: proposalOf(record),
        })),
      ),
    async propose(proposal) {
      const remote = await remoteOf(deps, proposal.project, proposal.base, proposal);
      if (proposal.follow) requireForge(remote);
      const record = await proposeStaged(remote, store, proposal);
      return proposalOf(proposal.follow ? await follow(remote, store, record) : record);
    },
    async refresh(project, caller) {
      const open = store.of(project).filter(({ opened, state }) => opened && state === "OPEN");
      for (const base of new Set(open.map((record) => record.base))) {
        await readPulls(
          await remoteOf(deps, project, base, caller),
          store,
          open.filter((record) => record.base === base),
        );
      }
    },
    async ofSession(typed, caller) {
      const { pullRequest } = proposalOf((await readOfSession(typed, caller)).record);
      if (pullRequest) return pullRequest;
      throw new GigaError("not_found", say("publishing.noPullRequest"));
    },
    async followSession(typed, caller) {
      const { remote, record } = await readOfSession(typed, caller);
      return { project: record.project, proposal: proposalOf(await follow(remote, store, record)) };
    },
    unfollow(project, ids) {
      for (const { id } of store.of(project)) {
        if (ids?.includes(id) ?? true) store.signal(id, { type: "unfollow" });
      }
    },
    async issues(project, labels, caller) {
      const branch = (await deps.projects.trees(project).checkedOutBranch()) ?? null;
      return requireForge(await remoteOf(deps, project, branch, caller)).forge.issues(labels);
    },
  };
}
