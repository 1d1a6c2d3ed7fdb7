import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AgentConnection, Conversation, Harness, HarnessEvent, Launch } from "../../contracts/harness.ts";
import type { Action } from "../../contracts/permissions.ts";
import type { Spawn, SupervisedProcess } from "../../contracts/processes.ts";
import { abortable, settlesWithin } from "../../core/concurrency.ts";
import { messageOf } from "../../core/errors.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { CASES, type ConformanceReport, type Phrases } from "./capability-matrix.ts";

const CASE_MS = 120_000;
const WORD = "quince";

interface Bench {
  harness: Harness;
  launch: Launch;
  phrases: Phrases;
  /** The connection that the cases share. Without one, the next turn starts the agent and resumes. */
  agent?: { connection: AgentConnection; conversation: Conversation; processes: SupervisedProcess[] } | undefined;
  conversationId: string | null;
  events: HarnessEvent[];
}

function demand(holds: unknown, problem: string): void {
  if (!holds) throw new Error(problem);
}

/** Adds each process that it starts to `started`. */
function noting(spawn: Spawn, started: SupervisedProcess[]): Spawn {
  return (command, options) => {
    const child = spawn(command, options);
    started.push(child);
    return child;
  };
}

async function start(bench: Bench): Promise<NonNullable<Bench["agent"]>> {
  if (bench.agent) return bench.agent;
  const processes: SupervisedProcess[] = [];
  const spawn = noting(bench.launch.spawn, processes);
  const connection = await bench.harness.connect({ ...bench.launch, spawn });
  bench.agent = { connection, processes, conversation: await connection.open(bench.conversationId) };
  bench.conversationId = bench.agent.conversation.id;
  return bench.agent;
}

async function close(bench: Bench): Promise<void> {
  await Promise.all(bench.agent?.processes.map((child) => child.stop()) ?? []);
  bench.agent = undefined;
}

const phrase = ({ phrases }: Bench, kind: keyof Phrases, text = ""): string =>
  phrases[kind].replace("{text}", () => text);

/** Plays a turn and gives what the agent said. Only the command that the case named is ever allowed. */
async function play(
  bench: Bench,
  prompt: string,
  allowed?: string,
): Promise<{ said: string; asked: Action[]; events: HarnessEvent[] }> {
  const events: HarnessEvent[] = [];
  const asked: Action[] = [];
  const { connection } = await start(bench);
  await connection.runTurn({
    prompt,
    enclosures: [],
    mode: "edit",
    trustSandbox: false,
    emit: (event) => void events.push(event),
    ask: async () => undefined,
    async approve(action) {
      asked.push(action);
      return { allowed: action.kind === "command" && action.target === allowed, by: "rule" };
    },
  });
  bench.events.push(...events);
  return {
    said: events.map((event) => (event.type === "message.delta" ? event.data.text : "")).join(""),
    asked,
    events,
  };
}

const exists = ({ launch }: Bench, file: string): boolean => existsSync(join(launch.cwd, file));

/** Resolves once the agent is in the middle of a command. */
async function midCommand(bench: Bench, marker: string, seconds: number) {
  const command = `touch ${marker}; sleep ${seconds}`;
  const turn = play(bench, phrase(bench, "run", command), command);
  while (!exists(bench, marker)) demand(!(await settlesWithin(turn, 50)), "it ran no command");
  return { turn, ...(await start(bench)) };
}

const CHECKS: Record<(typeof CASES)[number], (bench: Bench) => Promise<void>> = {
  starts: async (bench) => demand((await start(bench)).conversation.id, "it gave its conversation no id"),
  streams: async (bench) =>
    demand(
      (await play(bench, phrase(bench, "say", WORD))).said.includes(WORD),
      "its answer did not arrive as message.delta",
    ),
  usage: async ({ events }) =>
    demand(
      events.some((event) => event.type === "usage" && event.data.inputTokens),
      "it reported no tokens",
    ),
  async asks(bench) {
    const { asked } = await play(bench, phrase(bench, "run", "touch refused"));
    demand(
      asked.some(({ kind }) => kind === "command"),
      "it did not ask before a command",
    );
    demand(!exists(bench, "refused"), "it ran a command that was refused");
  },
  async runs(bench) {
    const { events } = await play(bench, phrase(bench, "run", "touch allowed"), "touch allowed");
    demand(exists(bench, "allowed"), "it did not run a command that was allowed");
    for (const wanted of ["tool.started", "tool.finished"]) {
      demand(
        events.some(({ type }) => type === wanted),
        `it sent no ${wanted}`,
      );
    }
  },
  async resumes(bench) {
    await close(bench);
    demand((await start(bench)).conversation.resumed, "a new process did not resume the conversation");
    demand((await play(bench, phrase(bench, "recall"))).said.includes(WORD), "it forgot the conversation");
  },
  async steers(bench) {
    const { turn, connection } = await midCommand(bench, "steered", 2);
    const taken = await connection.steer(phrase(bench, "say", "medlar"));
    demand((await turn).said.includes("medlar") && taken, "it did not take a message in mid-turn");
  },
  async stops(bench) {
    const { turn, connection } = await midCommand(bench, "stopped", 60);
    await connection.interrupt();
    demand(await settlesWithin(turn, 15_000), "its turn went on after an interrupt");
  },
};

/** Puts a harness through what GigaLoom relies on, in an empty folder. Each case but the first calls its model. */
export async function runConformance(harness: Harness, launch: Launch, phrases: Phrases): Promise<ConformanceReport> {
  const started: SupervisedProcess[] = [];
  const spawn = noting(launch.spawn, started);
  const bench: Bench = { harness, launch: { ...launch, spawn }, phrases, conversationId: null, events: [] };
  const report: ConformanceReport = {
    agent: harness.id,
    version: null,
    capabilities: harness.capabilities,
    results: [],
  };
  try {
    for (const name of CASES) {
      const problem = await abortable(CHECKS[name](bench), AbortSignal.timeout(CASE_MS)).then(() => null, messageOf);
      report.version ??= bench.agent?.connection.facts().version ?? null;
      report.results.push({ name, problem });
      if (problem && name === "starts") break;
    }
  } finally {
    await Promise.all(started.map((child) => child.stop()));
  }
  return createRedactor(secretsIn(launch.env)).value(report);
}
