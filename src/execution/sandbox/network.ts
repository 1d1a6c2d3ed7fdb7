import type { Rule } from "../../contracts/permissions.ts";
import type { Environment } from "../../core/environment.ts";
import { type Said, say } from "../../core/messages/say.ts";
import type { ProcessDeps, Work } from "../context.ts";
import { createGatekeeper } from "../invocation/gatekeeper.ts";
import { addressOf, isLoopback, nameOf, upstreamProxy } from "./addresses.ts";
import type { Address, NetworkAccess } from "./models.ts";

// Each one is a question in the inbox or a line in the audit, and a scan of ports would make thousands.
const MAX_HOSTS_IN_A_RUN = 200;

/** One run's dealings with the sandbox, shared by its set-up, its agent and its checks. */
export interface Visit {
  work: Work;
  /** Asks once for each host and port, since one install makes many connections. */
  admit(address: Address, isSetUp: boolean): Promise<boolean>;
  isWaiting(): boolean;
  /** A notice in the run, given once. */
  tell(code: string, message: Said): void;
}

export function createVisit(deps: ProcessDeps, work: Work, worktree: string): Visit {
  const gatekeeper = createGatekeeper(deps, work, worktree);
  const answers = new Map<string, Promise<boolean>>();
  const told = new Set<string>();

  function tell(code: string, message: Said): void {
    if (told.has(message.message) || told.size >= MAX_HOSTS_IN_A_RUN) return;
    told.add(message.message);
    work.recorder.notice(code, message);
  }

  async function ask(target: string, isSetUp: boolean): Promise<boolean> {
    const why = isSetUp ? say("limits.setUpWantsToConnect") : say("sandbox.wantsToConnect");
    const { allowed, by } = await gatekeeper.approve({
      kind: "network",
      target,
      detail: why.message,
      detailMessage: why,
      // Every worktree runs the same set-up, and would ask the same.
      sharedIn: isSetUp ? `set-up of ${work.project}` : undefined,
    });
    if (allowed || by === "run-ended") return allowed;
    tell(
      "sandbox_refused",
      say(by === "rule" ? "sandbox.connectionDenied" : "sandbox.connectionNotAllowed", { target }),
    );
    return false;
  }

  function admit(address: Address, isSetUp: boolean): Promise<boolean> {
    const target = nameOf(address);
    const known = answers.get(target);
    if (known) return known;
    if (answers.size >= MAX_HOSTS_IN_A_RUN) {
      tell("sandbox_refused", say("sandbox.tooManyHosts", { max: MAX_HOSTS_IN_A_RUN }));
      return Promise.resolve(false);
    }
    const answer = ask(target, isSetUp);
    answers.set(target, answer);
    return answer;
  }

  return { work, admit, tell, isWaiting: gatekeeper.isWaiting };
}

interface NetworkSettings {
  /** The run in progress. Between runs nobody can be asked. */
  visit(): Visit | undefined;
  env: Environment;
  rules: readonly Rule[];
  /** URLs that need no decision. */
  endpoints: readonly string[];
  housekeeping: readonly string[];
  ownPort: number | null;
  isSetUp: boolean;
}

const addressesOf = (urls: readonly string[]): Address[] => urls.flatMap((url) => addressOf(url) ?? []);

const loopbackPorts = (addresses: readonly Address[]): number[] =>
  addresses.filter(({ host }) => isLoopback(host)).map(({ port }) => port);

export function networkAccess(settings: NetworkSettings): NetworkAccess {
  const { env, rules, ownPort } = settings;
  const endpoints = addressesOf(settings.endpoints);
  const own = new Set(endpoints.map(nameOf));
  const housekeeping = new Set(addressesOf(settings.housekeeping).map(nameOf));
  const allowRules = rules.filter(({ effect, action }) => effect === "allow" && action === "network");
  const inRules = addressesOf(allowRules.map(({ pattern }) => `tcp://${pattern}`));

  return {
    ownPort,
    namedPorts: loopbackPorts([...endpoints, ...inRules]),
    directPorts: [...loopbackPorts(endpoints), ...(ownPort ? [ownPort] : [])],
    upstreamFor: (address, passage) => upstreamProxy(env, address, passage),
    async admit(address) {
      if (own.has(nameOf(address))) return true;
      const visit = settings.visit();
      if (!visit || visit.work.signal.aborted) return false;
      if (housekeeping.has(nameOf(address)) && !visit.work.recorder.hasOpenCalls()) return false;
      return visit.admit(address, settings.isSetUp);
    },
  };
}
