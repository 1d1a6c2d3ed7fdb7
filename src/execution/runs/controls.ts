import { isFinal, type Run } from "../../contracts/execution.ts";
import type { Decision, InboxItem, Rule, StoredRule } from "../../contracts/permissions.ts";
import { timestamp } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, refusal } from "../../core/errors.ts";
import { type Advice, joined, say, word } from "../../core/messages/say.ts";
import { createRedactor, REDACTED, secretsIn } from "../../core/redaction.ts";
import { CANCELED, isPaused } from "../../runtime/api.ts";
import type { Admission } from "../admission/admission.ts";
import { requireTurn, retryOfCommand, retryOfTurn } from "../admission/options.ts";
import type { ExecutionDeps, TicketDeps } from "../context.ts";
import { rulingOn } from "../invocation/gatekeeper.ts";
import { takeOffer, tryNow } from "../limits/resuming.ts";
import type { LiveRuns } from "./progress.ts";

type Deps = TicketDeps &
  LiveRuns &
  Pick<ExecutionDeps, "projects" | "tools" | "userConfig" | "environments" | "serviceEnvironment">;

const PLAN_ACCEPTED = "The plan is approved. Carry it out.";

export interface Resolved {
  item: InboxItem;
  /** The run that an accepted plan started. */
  run: Run | null;
}

/** What a person can do to a run that exists. */
export interface Controls {
  /** Resolves once the run's processes are gone. A finished run is returned as it is. */
  cancel(run: Run): Promise<Run>;
  steer(run: Run, text: string): Run;
  editQueued(run: Run, prompt: string): Run;
  /** A run that waits for a usage limit is itself tried at once. */
  retry(run: Run, env?: Environment): Promise<Run>;
  /** Takes an inbox item's id or a unique prefix. */
  respond(typed: string, decision: Omit<Decision, "by">, env?: Environment): Promise<Resolved>;
  /** For one project, or for all. It also answers the waiting requests that it decides. */
  addRule(rule: Rule, project: string | null): StoredRule;
}

function wrongState({ id, status }: Run, wanted: "queued" | "listening", advice: Advice): GigaError {
  const state = isFinal(status)
    ? say("runs.hasEnded", { id, status: word(status) })
    : say("runs.noLonger", { id, wanted });
  return refusal(joined([state, advice]));
}

function checkResponse(item: InboxItem, { allowed, answer }: Omit<Decision, "by">): void {
  if (!allowed || (item.kind === "question") === (answer !== undefined)) return;
  throw new GigaError("invalid_input", say("runs.wrongResponse", { id: item.id, kind: item.kind }));
}

/** A number picks the choice with that position, unless a choice has it as its label. */
function chosenAnswer(item: InboxItem, answer: string | undefined): string | undefined {
  if (item.kind !== "question" || !answer || item.choices.some(({ label }) => label === answer)) return answer;
  return (/^\d+$/.test(answer) && item.choices[Number(answer) - 1]?.label) || answer;
}

function answerByRules(deps: Deps): void {
  const { runtime, sessions, live } = deps;
  for (const item of runtime.inbox.list()) {
    const job = runtime.job(item.runId);
    if (item.kind !== "approval" || item.workflow || !job) continue;
    const { action } = item;
    // Rules must see what would really be done, and a worker's paths are not this machine's.
    const isAsAsked = !action.target.includes(REDACTED) && (!job.payload.settings.on || action.kind === "network");
    const { id: sessionId, project, workspace } = sessions.get(item.sessionId);
    const asker = live.get(item.runId)?.job ?? {
      project,
      sessionId,
      settings: job.payload.settings,
      rules: [...deps.userConfig().rules, ...deps.projects.trust.policyOf(project).config.rules],
    };
    const ruling = isAsAsked ? rulingOn(deps, asker, workspace.path, action) : undefined;
    // Its twin's answer may have settled it.
    const isOpen = runtime.inbox.list().some(({ id }) => id === item.id);
    if (ruling?.by === "rule" && isOpen) runtime.inbox.resolve(item.id, ruling);
  }
}

export function createControls(deps: Deps, admit: Admission, getRun: (id: string) => Run): Controls {
  const { runtime, sessions, tickets, live, clock } = deps;
  deps.environments.onOffer((offer) => takeOffer(deps, offer));

  function editQueued(run: Run, prompt: string): Run {
    requireTurn(run, "edited");
    const ticket = tickets.get(run.id);
    if (!runtime.editQueued(run.id, createRedactor(secretsIn(ticket?.env ?? {})).text(prompt))) {
      throw wrongState(run, "queued", say("runs.steerOrFollowUp"));
    }
    if (ticket) ticket.prompt = prompt;
    return getRun(run.id);
  }

  return {
    editQueued,
    addRule(rule, project) {
      const added = runtime.rules.add({ ...rule, origin: "rule", project, sessionId: null, expiresAt: null });
      answerByRules(deps);
      return added;
    },
    async cancel({ id }) {
      await runtime.cancel(id, CANCELED);
      tickets.delete(id);
      return getRun(id);
    },
    steer(run, text) {
      requireTurn(run, "steered");
      if (runtime.job(run.id)?.status === "queued") {
        return editQueued(run, `${tickets.get(run.id)?.prompt ?? run.prompt}\n\n${text}`);
      }
      const { steering, recorder } = live.get(run.id) ?? {};
      if (!recorder || !steering?.accepts()) {
        throw wrongState(run, "listening", say("runs.sendFollowUp", { sessionId: run.sessionId }));
      }
      const about = { sessionId: run.sessionId, runId: run.id, time: timestamp(clock) };
      sessions.appendDurably({ ...about, type: "run.steered", data: { text: recorder.redact(text) } });
      steering.send(text);
      return getRun(run.id);
    },
    async retry(run, env) {
      const job = runtime.job(run.id);
      if (job && isPaused(job)) {
        await tryNow(deps, job, env);
        return getRun(run.id);
      }
      if (!isFinal(run.status)) {
        throw new GigaError("conflict", say("runs.stillGoing", { runId: run.id, status: word(run.status) }));
      }
      const options = { retryOf: run.id };
      if (run.kind === "turn") return getRun(await admit.turn(retryOfTurn(run, env), options));
      return getRun(await admit.command(retryOfCommand(run, env), options));
    },
    async respond(typed, response, env) {
      const item = runtime.inbox.find(typed);
      checkResponse(item, response);
      const decision: Decision = { ...response, by: "user", answer: chosenAnswer(item, response.answer) };
      if (item.kind === "plan" && decision.allowed) {
        const request = { prompt: PLAN_ACCEPTED, sessionId: item.sessionId, mode: "edit" as const, env };
        const runId = await admit.turn(request, { idempotencyKey: item.id, acceptsPlan: { id: item.id, decision } });
        return { item, run: getRun(runId) };
      }
      const redact = live.get(item.runId)?.recorder.redact ?? createRedactor([]).value;
      runtime.inbox.resolve(item.id, decision, redact(decision));
      return { item, run: null };
    },
  };
}
