import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { AgentFacts } from "../contracts/harness.ts";
import type { LaunchSnapshot, Loan, SessionAccess, Transcript } from "../contracts/native.ts";
import type { KeyedLock } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { derivedId } from "../core/ids.ts";
import { createRedactor, secretsIn } from "../core/redaction.ts";
import { newToken } from "../core/security.ts";
import { type Session, titleFromPrompt } from "../sessions/api.ts";
import type { RunContext, RunDeps } from "./context.ts";
import { runErrand } from "./errands.ts";
import { recordCheckpoint } from "./finalization.ts";
import { conversationOwner } from "./invocation.ts";
import { resolveSettings } from "./options.ts";
import { withWorktree } from "./preparation.ts";
import { missingProgram } from "./readiness.ts";
import { accountEnvironment } from "./routing.ts";
import { recordTurn, turnsOf } from "./transcripts.ts";
import { workspaceEnvironment } from "./workspace-processes.ts";
export function requireNotLent({ lent }: Pick<RunDeps, "lent">, sessionId: string): void {
  if (lent.has(sessionId))
    throw new GigaError("session_busy", {
      message: "This session is open in its agent's own terminal UI.",
      remedy: "Leave it there, or end it with `giga terminal close`.",
    });
}

export function snapshotOf(
  { models }: RunDeps,
  { harness, settings, env }: RunContext,
  { workspace }: Session,
  { version, model }: AgentFacts,
): LaunchSnapshot {
  const account = harness.terminal?.home(accountEnvironment(models, harness, settings.account, env)) ?? null;
  return { agent: harness.id, version, model: settings.model ?? model, account, folder: workspace.path };
}

async function lend(deps: RunDeps, idle: Session, given: Environment, model: string | undefined): Promise<Loan> {
  const { sessions, models, lent } = deps;
  const settings = sessions
    .runsOf(idle.id)
    .findLast((run) => conversationOwner(run.settings) === idle.native?.agent)?.settings;
  const harness = settings && deps.harnesses.get(settings.agent);
  if (!idle.native || !settings || !harness?.terminal)
    throw new GigaError("unsupported_setting", {
      message: "This session has no conversation that an agent's own terminal UI can open.",
      remedy: "Send it one message with Codex, Claude Code, Gemini CLI or OpenCode first.",
    });
  const missing = missingProgram(harness, given);
  if (missing) throw missing;
  await deps.warmAgents.release(idle.id);
  const session = await withWorktree(deps, idle);
  const [{ provider }, cwd] = [settings, session.workspace.path];
  const env = accountEnvironment(
    models,
    harness,
    settings.account,
    workspaceEnvironment(provider ? models.withoutKeys(given) : given, session),
  );
  const { stdout } = await runErrand(deps, [...harness.command, "--version"], {
    cwd,
    env,
    signal: AbortSignal.timeout(60_000),
  });
  const chosen = model ?? settings.model;
  const scratch = mkdtempSync(join(deps.folder.scratch, "terminal-"));
  const grant = provider ? models.grant({ key: newToken(), provider, model: chosen ?? "", env: given }) : undefined;
  const routed = grant && harness.route?.(grant.route, { env, scratch });
  const args = routed?.args ?? (chosen ? ["--model", chosen] : []);
  lent.add(session.id);
  return {
    command: [...harness.command, ...harness.terminal.resume(idle.native.id), ...args],
    cwd,
    // With an empty token, `giga` refuses whatever the agent asks of it.
    env: { ...env, ...routed?.env, GIGALOOM_RUN_TOKEN: "" },
    conversationId: idle.native.id,
    recorded: idle.native.snapshot,
    planned: {
      agent: harness.id,
      version: /\d+\.\d+\S*/.exec(stdout)?.[0] ?? null,
      model: chosen,
      account: harness.terminal.home(env),
      folder: cwd,
    },
    release() {
      lent.delete(session.id);
      grant?.close();
      rmSync(scratch, { recursive: true, force: true });
    },
  };
}

async function addTurns(deps: RunDeps, sessionId: string, transcript: Transcript, env: Environment): Promise<number> {
  const { sessions, projects } = deps;
  const session = sessions.get(sessionId);
  const defaults = {
    previous: sessions.latestRun(sessionId),
    project: projects.trust.policyOf(session.project).config,
    user: deps.userConfig(),
  };
  const settings = { ...resolveSettings({ prompt: "" }, transcript.agent, defaults), outside: true };
  const turns = createRedactor(secretsIn(env)).value(
    turnsOf(sessionId, transcript, settings).filter(({ runId }) => !sessions.run(runId)),
  );
  const last = turns.at(-1);
  if (!last) return 0;
  const { revisions } = session.workspace;
  const saved =
    revisions && projects.workspaces.exists(session.workspace)
      ? await recordCheckpoint(
          deps,
          session,
          await projects.workspaces.checkpoint(session, `after/${last.runId}`, revisions.checkpoint),
        )
      : {};
  for (const turn of turns) await setImmediate(recordTurn(sessions, session, turn, turn === last ? saved : {}));
  sessions.update(sessionId, { seenRunId: last.runId });
  return turns.length;
}

export function createSessionAccess(
  deps: RunDeps,
  whileIdle: <T>(sessionId: string, work: (session: Session) => Promise<T>) => Promise<T>,
  lock: KeyedLock,
): SessionAccess {
  const { sessions, projects } = deps;
  return {
    async placeOf(sessionId, env) {
      const known = sessions.get(sessionId);
      const isThere = known.workspace.kind !== "worktree" || projects.workspaces.exists(known.workspace);
      const session = isThere ? known : await whileIdle(sessionId, (idle) => withWorktree(deps, idle));
      return { cwd: session.workspace.path, env: workspaceEnvironment(env, session) };
    },
    lend: (sessionId, env, model) => whileIdle(sessionId, (session) => lend(deps, session, env, model)),
    pickUp: (sessionId, transcript, env) => lock(sessionId, () => addTurns(deps, sessionId, transcript, env)),
    async import(root, transcript, env) {
      const sessionId = derivedId("ses", `${transcript.agent} ${transcript.id}`);
      await lock(sessionId, async () => {
        if (sessions.session(sessionId)) return;
        const title = titleFromPrompt(
          createRedactor(secretsIn(env)).text(transcript.messages.find(({ role }) => role === "user")?.text ?? ""),
        );
        sessions.create({
          id: sessionId,
          title,
          project: root,
          workspace: await projects.workspaces.plan(await projects.resolve(root), { sessionId, title }),
        });
      });
      const added = await whileIdle(sessionId, () => addTurns(deps, sessionId, transcript, env));
      // The session's own conversation lacks these turns, so its next run starts afresh with the whole history.
      if (added > 0) sessions.update(sessionId, { native: null });
      return { sessionId, added };
    },
  };
}
