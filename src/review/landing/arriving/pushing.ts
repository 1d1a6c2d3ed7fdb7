import type { Environment } from "../../../core/environment.ts";
import { type ErrorBody, GigaError, toGigaError } from "../../../core/errors.ts";
import { listed, say } from "../../../core/messages/say.ts";
import { tellSession } from "../../models.ts";
import { pushWithHooks } from "../../publishing/hooks.ts";
import { secretsToPublish } from "../../publishing/secrets.ts";
import { commitOf, type Entry } from "../lifecycle.ts";
import { type LandingDeps, unique } from "../models.ts";
import type { Store } from "../store.ts";

const PUSH_MS = 10 * 60 * 1000;

async function refuseSecrets(deps: LandingDeps, entries: Entry[], tip: string, remote: string, env: Environment) {
  const session = entries.map(({ sessionId }) => deps.sessions.session(sessionId)).findLast(Boolean);
  if (!session || entries.every(({ allowSecrets }) => allowSecrets)) return;
  const made = entries.flatMap((entry) => commitOf(entry) ?? []);
  const first = made.find(({ parent }) => !made.some(({ commit }) => commit === parent));
  const push = { remote, base: first?.parent ?? tip, tip, pushed: null };
  const findings = await secretsToPublish(deps, session, { push, tree: tip }, env);
  if (findings.length === 0) return;
  const found = findings.map(({ summary }) => summary);
  throw new GigaError("sensitive_content", say("landing.pushHoldsSecrets", { secrets: listed(found, 5) }));
}

async function push(deps: LandingDeps, entries: Entry[], last: Entry, env: Environment, signal: AbortSignal) {
  const { project, onto } = last;
  // A change that mends a failing branch lands ahead of those that were queued before it.
  const commit = await deps.projects.targets.newest(
    project,
    unique(entries.flatMap((entry) => commitOf(entry)?.commit ?? [])),
  );
  const remote = (await deps.projects.branches.remote(project, onto))?.name ?? "origin";
  await refuseSecrets(deps, entries, commit, remote, env);
  const sessions = entries.flatMap(({ sessionId }) => deps.sessions.session(sessionId) ?? []);
  const session = sessions.find(deps.execution.processes.isSandboxed);
  const { exitCode, tail } = await pushWithHooks(
    deps,
    { project, remote, commit, branch: onto, session },
    {
      env,
      signal: AbortSignal.any([signal, AbortSignal.timeout(PUSH_MS)]),
    },
  );
  if (exitCode === 0) return remote;
  throw new GigaError("git_failed", say("landing.pushRefused", { remote, output: tail, onto }));
}

function tellPushed(deps: LandingDeps, entries: Entry[], remote: string): void {
  for (const entry of entries) {
    const { sessionId, onto: branch } = entry;
    const commit = commitOf(entry)?.commit;
    if (!commit || !deps.sessions.session(sessionId)) continue;
    tellSession(deps, sessionId, { type: "change.pushed", data: { commit, branch, remote } });
  }
}

/** Pushes the newest of these landings' commits. Pushing a commit twice is harmless, so after a crash it is done again. */
export async function pushLanded(
  deps: LandingDeps,
  store: Store,
  entries: Entry[],
  env: Environment,
  signal: AbortSignal,
) {
  const last = entries.at(-1);
  if (!last) return;
  let error: ErrorBody | null = null;
  try {
    tellPushed(deps, entries, await push(deps, entries, last, env, signal));
  } catch (thrown) {
    signal.throwIfAborted();
    const timedOut = new GigaError("timed_out", say("landing.pushTimedOut"));
    error = (thrown instanceof DOMException ? timedOut : toGigaError(thrown)).toJSON();
  }
  store.transaction(() => {
    for (const { id } of entries) store.signal(id, { type: "pushed", error });
  });
}
