import * as z from "zod";
import type { RunRequest, RunSettings } from "../../contracts/execution.ts";
import { AgentFacts, adviceOf, Capabilities, enforcedActions, type Harness } from "../../contracts/harness.ts";
import type { Rule } from "../../contracts/permissions.ts";
import type { SandboxStatus } from "../../contracts/sandbox.ts";
import { ErrorDetail } from "../../contracts/serialization.ts";
import type { Environment } from "../../core/environment.ts";
import { type ErrorBody, GigaError, toGigaError } from "../../core/errors.ts";
import { joined, say, word } from "../../core/messages/say.ts";
import { findExecutable } from "../../core/paths.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { sha256 } from "../../core/security.ts";
import type { AgentDeps } from "../invocation/invocation.ts";
import { accountEnvironment } from "./routing.ts";

type Deps = Pick<AgentDeps, "harnesses" | "models" | "sandboxes" | "startAgent" | "folder" | "clock">;

const PROBE_CACHE_MS = 5 * 60 * 1000;
const UNKNOWN: AgentFacts = { version: null, model: null, models: [], commands: [] };

export const HarnessStatus = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(["builtin", "added", "plugin", "scripted"]),
  command: z.array(z.string()),
  status: z.enum(["ready", "installed", "missing", "signed-out", "broken"]).describe("`installed` when not probed"),
  problem: ErrorDetail.nullable(),
  capabilities: Capabilities,
  ...AgentFacts.shape,
});
export type HarnessStatus = z.infer<typeof HarnessStatus>;

export function missingProgram(
  { name, command: [program], installHint }: Harness,
  env: Environment,
): GigaError | undefined {
  if (!program || findExecutable(program, env.PATH)) return undefined;
  return new GigaError(
    "agent_not_installed",
    joined([say("agents.notInstalled", { name, program }), adviceOf(installHint)]),
  );
}

/** Refuses, before anything is created, a run that the agent could not do as asked. */
export function checkReadiness(
  harness: Harness,
  settings: RunSettings,
  rules: readonly Rule[],
  env: Environment,
): void {
  const missing = missingProgram(harness, env);
  if (missing) throw missing;
  for (const setting of ["model", "effort"] as const) {
    if (settings[setting] === null || harness.capabilities[setting]) continue;
    throw new GigaError(
      "unsupported_setting",
      say("agents.noSuchSetting", { harness: harness.name, setting: word(setting) }),
    );
  }
  const enforced = enforcedActions(harness.capabilities, settings.permissions);
  const rule = rules.find(({ effect, action }) => effect === "deny" && !enforced.includes(action));
  if (!rule) return;
  throw new GigaError(
    "rule_not_enforceable",
    say("agents.ruleNotEnforceable", { harness: harness.name, action: rule.action, pattern: rule.pattern }),
  );
}

export interface Readiness {
  /** With `probe`, starts the agent to learn its version, models and sign-in. That calls no model. */
  statusOf(harness: Harness, env: Environment, options: { probe: boolean }): Promise<HarnessStatus>;
  firstReady(env: Environment): Promise<string>;
  /** An agent that is ready, beside the one that does the work. That is `author`, or else the first that is ready. */
  secondReady(env: Environment, author: string | undefined): Promise<string | undefined>;
  /** Whether the `sandbox` profile can start on this machine. */
  sandbox(env: Environment): Promise<SandboxStatus>;
  /** Whether a run with these settings could start. */
  isReady(settings: Partial<RunRequest>, env: Environment): Promise<boolean>;
  /** What keeps the agent of these settings from working, such as being signed out. */
  problemOf(settings: Pick<RunSettings, "agent" | "provider" | "account">, env: Environment): Promise<ErrorBody | null>;
  /** For when a login is about to change. */
  forget(): void;
}

export function createReadiness({ harnesses, models, sandboxes, startAgent, folder, clock }: Deps): Readiness {
  const probed = new Map<string, { key: string; until: number; facts: Promise<AgentFacts> }>();

  async function inspect(harness: Harness, env: Environment): Promise<AgentFacts> {
    const settings = { cwd: folder.scratch, env, model: null, effort: null, projectTrusted: true, record() {} };
    const agent = await startAgent(
      harness,
      settings,
      (connection) => connection.inspect(),
      new AbortController().signal,
    );
    await agent.close();
    return agent.ready;
  }

  function probe(harness: Harness, env: Environment): Promise<AgentFacts> {
    const key = sha256(JSON.stringify([harness.command, env]));
    const cached = probed.get(harness.id);
    if (cached?.key === key && cached.until > clock.elapsed()) return cached.facts;
    const facts = inspect(harness, env);
    probed.set(harness.id, { key, until: clock.elapsed() + PROBE_CACHE_MS, facts });
    // A failure is not remembered, so that signing in shows at once.
    facts.catch(() => probed.delete(harness.id));
    return facts;
  }

  const statusOf: Readiness["statusOf"] = async (harness, env, options) => {
    const { id, name, kind, capabilities } = harness;
    const redactor = createRedactor(secretsIn(env));
    const known = { id, name, kind, capabilities, command: redactor.value([...harness.command]), ...UNKNOWN };
    const missing = missingProgram(harness, env);
    if (missing) return { ...known, status: "missing", problem: missing.toJSON() };
    if (!options.probe) return { ...known, status: "installed", problem: null };
    try {
      return { ...known, ...(await probe(harness, env)), status: "ready", problem: null };
    } catch (error) {
      const problem = redactor.value(toGigaError(error).toJSON());
      return { ...known, status: problem.code === "agent_signed_out" ? "signed-out" : "broken", problem };
    }
  };

  const problemOf: Readiness["problemOf"] = async ({ agent, provider, account }, env) => {
    const harness = harnesses.get(agent);
    // On a provider, an agent's own sign-in does not matter.
    return (await statusOf(harness, accountEnvironment(models, harness, account, env), { probe: !provider })).problem;
  };

  const installedIn = (env: Environment): Harness[] =>
    harnesses.list().filter((harness) => harness.command.length > 0 && !missingProgram(harness, env));

  return {
    statusOf,
    sandbox: sandboxes.status,
    forget: () => probed.clear(),
    problemOf,
    async isReady({ agent, provider }, env) {
      const isKnown = harnesses.list().some(({ id }) => id === agent);
      return agent === undefined || (isKnown && (await problemOf({ agent, provider }, env)) === null);
    },
    async secondReady(env, author) {
      const others = installedIn(env).filter(({ id }) => id !== author);
      const place = author ? 0 : 1;
      if (others.length <= place) return undefined;
      const statuses = await Promise.all(others.map((harness) => statusOf(harness, env, { probe: true })));
      return statuses.filter(({ status }) => status === "ready")[place]?.id;
    },
    async firstReady(env) {
      const installed = installedIn(env);
      for (const harness of installed.slice(0, -1)) {
        if ((await statusOf(harness, env, { probe: true })).status === "ready") return harness.id;
      }
      // The last needs no probe: if it is not ready either, its run says why.
      const last = installed.at(-1);
      if (last) return last.id;
      throw new GigaError("agent_not_installed", say("agents.noneFound"));
    },
  };
}
