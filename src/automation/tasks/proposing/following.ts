import * as z from "zod";
import type { Proposal } from "../../../contracts/pull-requests.ts";
import { abortable, deferred, settlesWithin } from "../../../core/concurrency.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { listOf } from "../../../core/text.ts";
import type { Engine } from "../../engine.ts";
import type { Flow, Script } from "../../flow.ts";
import { type Journal, openJournal } from "../../journal.ts";
import type { Automation, AutomationDeps } from "../../models.ts";
import type { BacklogContext } from "../context.ts";
import { proposeAwaited } from "./proposing.ts";
import { settleTasks, showPullRequests } from "./settling.ts";

// One automation follows all of a project's pull requests, also those of sessions that are no task's.

const isFollowed = ({ pullRequest }: Proposal): boolean => pullRequest?.isFollowed === true;

const idsIn = (journal: Journal): string[] => journal.read("proposals", z.array(z.string())) ?? [];

/** Those that it has followed, as they stand now. */
export function followedBy({ pulls, runtime }: AutomationDeps, record: Automation): Proposal[] {
  const ids = idsIn(openJournal(runtime.records, record));
  return pulls.list(record.project).filter(({ id }) => ids.includes(id));
}

export function activeFollowing(engine: Engine, project: string): Automation | undefined {
  const [last] = engine.list({ project, kind: "following", limit: 1 });
  return last && (!last.finishedAt || last.status === "interrupted") ? last : undefined;
}

/** Joins the one that is under way, or starts one. */
export function startFollowing(engine: Engine, project: string, env: Environment): Automation {
  const active = activeFollowing(engine, project);
  if (active) return engine.resume(active.id, env);
  return engine.start({ kind: "following", name: "Pull requests", project, total: 0, spec: {} }, env);
}

function showProgress(context: BacklogContext, { deps, record, journal, progress }: Flow): void {
  const known = idsIn(journal);
  const all = deps.pulls.list(record.project).filter((one) => isFollowed(one) || known.includes(one.id));
  if (all.length > known.length)
    journal.write(
      "proposals",
      all.map(({ id }) => id),
    );
  showPullRequests(context);
  progress({ done: all.filter((one) => !isFollowed(one)).length, total: all.length });
}

async function followToEnd(context: BacklogContext, flow: Flow): Promise<void> {
  const { deps, record, env } = flow;
  const ending = new AbortController();
  const asker = { env, signal: AbortSignal.any([flow.signal, ending.signal]) };
  const follower = deps.pulls.follower(record.project, asker);
  const hasWork = (): boolean => deps.pulls.list(record.project).some(isFollowed);
  let idle = deferred();
  const stopWatching = deps.pulls.watch(() => {
    showProgress(context, flow);
    if (!hasWork()) idle.resolve();
  });
  try {
    showProgress(context, flow);
    for (let triedOn: string | undefined; ; ) {
      const { tips, pauseMs } = await follower.look();
      await settleTasks(context, asker);
      const standing = `${tips} ${context.store.all().filter(({ state }) => state.is === "accepted").length}`;
      let isDown = false;
      if (context.store.backlog().awaited && standing !== triedOn) {
        const { leftOut } = await proposeAwaited(context, asker);
        isDown = [...leftOut.values()].some(({ code }) => code === "forge_unavailable");
        triedOn = isDown ? undefined : standing;
      }
      if (!hasWork() && !isDown) return;
      idle = deferred();
      await settlesWithin(abortable(idle.promise, asker.signal), pauseMs);
      asker.signal.throwIfAborted();
    }
  } finally {
    stopWatching();
    ending.abort();
    await follower.settled();
  }
}

export function createFollowingScript(contextOf: (project: string) => BacklogContext): Script<object> {
  return {
    view: () => ({}),
    async run(flow) {
      const context = contextOf(flow.record.project);
      await followToEnd(context, flow);
      const stopped = followedBy(flow.deps, flow.record).filter(({ pullRequest }) => pullRequest?.problem);
      const cause = stopped[0]?.pullRequest?.problem;
      if (cause)
        throw new GigaError(
          "conflict",
          say("forges.someStopped", {
            titles: listOf(
              stopped.map(({ title }) => title),
              3,
            ),
            cause,
          }),
        );
      const { awaited } = context.store.backlog();
      if (awaited) throw new GigaError("conflict", say("forges.neverOpened", { tasks: listOf(awaited.tasks) }));
    },
    onEnd(deps, { project, status }) {
      if (status === "interrupted") return;
      const context = contextOf(project);
      deps.pulls.unfollow(project);
      showPullRequests(context);
      if (context.store.backlog().awaited) context.store.saveBacklog({ ...context.store.backlog(), awaited: null });
    },
  };
}
