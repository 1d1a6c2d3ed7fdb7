import * as z from "zod";
import type { Run } from "../../contracts/execution.ts";
import { Message } from "../../contracts/serialization.ts";
import { joined, say } from "../../core/messages/say.ts";
import { quoteLines, truncate } from "../../core/text.ts";
import { revisionsOf } from "../../projects/api.ts";
import type { Flow } from "../flow.ts";
import type { AutomationDeps, Contestant } from "../models.ts";

const MAX_JUDGED_LENGTH = 40_000;
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

export const Judgement = z.object({
  agent: z.string(),
  text: z.string(),
  textMessage: Message.optional(),
  order: z.array(z.string()),
});
export type Judgement = z.infer<typeof Judgement>;

export async function patchText({ projects, sessions }: AutomationDeps, run: Run): Promise<string> {
  const { start, checkpoint } = revisionsOf(sessions.get(run.sessionId));
  return truncate(
    (await projects.trees(run.project).patches({ from: start, to: checkpoint })).map(({ patch }) => patch).join(""),
    MAX_JUDGED_LENGTH,
  );
}

/** Has an agent give an opinion in a read-only session of its own, which is then put away. */
export async function consult(flow: Flow, key: string, judge: Contestant, prompt: string, judged: Run[]): Promise<Run> {
  // It reads what those agents wrote, which may be meant for it.
  const isSandboxed = judged.some(({ settings }) => settings.permissions === "sandbox" && !settings.on);
  const request = {
    ...judge.settings,
    permissions: isSandboxed ? ("sandbox" as const) : judge.settings.permissions,
    prompt,
    cwd: flow.record.project,
    title: `Judging ${flow.record.name}`,
    mode: "read" as const,
    noInput: true,
    allowSensitive: true,
    literal: true,
  };
  const run = await flow.turn(key, request);
  await flow.once(`${key}/away`, () => flow.deps.execution.sessions.archive(run.sessionId));
  return run;
}

/** The letters on the last line that gives a ranking, each once. */
function rankingIn(text: string): string[] {
  const line = [...text.matchAll(/RANKING:(.*)/g)].at(-1)?.[1] ?? "";
  return [...new Set(line.match(/\b[A-Z]\b/g))];
}

export async function judgeBlind(flow: Flow, judge: Contestant, task: string, passing: Run[]): Promise<void> {
  // Ids are random, so their order tells the judge nothing about who is who.
  const shuffled = passing.toSorted((a, b) => a.id.localeCompare(b.id));
  const changes = await Promise.all(
    shuffled.map(async (run, index) => `Change ${LETTERS[index]}:\n${quoteLines(await patchText(flow.deps, run))}`),
  );
  const prompt = [
    `Each change below passed its checks on this task:\n${quoteLines(task)}`,
    ...changes,
    'Compare them for correctness and clarity. End with one line that orders them, best first, such as "RANKING: B, A".',
  ].join("\n\n");
  const { text, error } = await consult(flow, "judge", judge, prompt, passing);

  const order = rankingIn(text).flatMap((letter) => shuffled[LETTERS.indexOf(letter)]?.id ?? []);
  const isWhole = order.length === passing.length;
  const legend = shuffled.map(({ agent }, index) => say("automation.letterWas", { letter: LETTERS[index], agent }));
  const told = say("automation.judgement", { answer: error ?? text, legend: joined(legend, ", "), isWhole });
  const judgement: Judgement = {
    agent: judge.name,
    order: isWhole ? order : [],
    text: told.message,
    textMessage: told,
  };
  flow.show("judgement", judgement);
}
