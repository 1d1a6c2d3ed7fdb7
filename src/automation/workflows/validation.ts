import { type Message, say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { kindOf, needsOf, type Step, type WorkflowFile } from "./schema.ts";
import { namesIn, parseCondition } from "./templates.ts";

const KINDS = ["prompt", "run", "approval", "eval", "join"] as const;
const PROMPT_FIELDS = ["agent", "arena", "judge", "mode", "checks", "repeat"] as const;
const VARIABLE = /^(?:inputs\.(?<input>[^.]+)|steps\.(?<step>[^.]+)\.(?:output|status))$/;

type Report = (field: string, message: Message) => void;

/** What a template may name. */
interface Scope {
  inputs: WorkflowFile["inputs"];
  steps: Set<string>;
  hasItem: boolean;
}

function ancestorsOf(steps: readonly Step[], index: number): Set<string> {
  const found = new Set(needsOf(steps, index));
  for (const id of found) {
    const position = steps.findIndex((step) => step.id === id);
    for (const earlier of needsOf(steps, position)) found.add(earlier);
  }
  return found;
}

function problemWithName(name: string, { inputs, steps, hasItem }: Scope): Message | undefined {
  const { input, step } = VARIABLE.exec(name)?.groups ?? {};
  if (step) return steps.has(step) ? undefined : say("workflows.stepNotEarlier", { step });
  const isKnown = input ? Object.hasOwn(inputs, input) : name === "item" && hasItem;
  return isKnown ? undefined : say("workflows.unknownVariable", { name });
}

function checkNames(field: string, names: string[], scope: Scope, report: Report): void {
  for (const name of names) {
    const problem = problemWithName(name, scope);
    if (problem) report(field, problem);
  }
}

function checkFields(step: Step, report: Report): void {
  if (KINDS.filter((kind) => step[kind] !== undefined).length !== 1) {
    report("id", say("workflows.needsOneKind", { kinds: KINDS.join(", ") }));
  }
  for (const field of PROMPT_FIELDS) {
    if (step[field] !== undefined && !step.prompt) report(field, say("workflows.goesWithPrompt"));
  }
  if (!step.run && Object.keys(step.env).length > 0) report("env", say("workflows.goesWithRun"));
}

function makesBranch(step: Step): boolean {
  return step.workspace === "branch" && ["agent", "command", "arena"].includes(kindOf(step));
}

function checkSource(steps: readonly Step[], step: Step, report: Report): void {
  const source = steps.find(({ id }) => id === step.from);
  if (!source) return;
  if (!makesBranch(step)) report("from", say("workflows.goesWithBranch"));
  else if (!makesBranch(source)) report("from", say("workflows.sourceHasNoBranch", { id: source.id }));
  else if (source.for_each !== undefined) report("from", say("workflows.sourceHasBranches", { id: source.id }));
}

function fieldThatNames(step: Step, other: string): string {
  if (step.from === other) return "from";
  return step.join?.includes(other) ? "join" : "needs";
}

function checkTemplates(step: Step, scope: Scope, report: Report): void {
  const shellText = { run: typeof step.run === "string" ? step.run : "", checks: step.checks?.join() ?? "" };
  for (const [field, text] of Object.entries(shellText)) {
    if (namesIn(text).length === 0) continue;
    report(field, say("workflows.valueInShell"));
  }
  if (step.if !== undefined) {
    const condition = parseCondition(step.if);
    if (condition) checkNames("if", [condition.name], scope, report);
    else report("if", say("workflows.wrongCondition"));
  }
  const namesOf = (texts: string | string[] = []): string[] => [texts].flat().flatMap(namesIn);
  const templates = { prompt: step.prompt, run: step.run, approval: step.approval, env: Object.values(step.env) };
  for (const [field, texts] of Object.entries(templates)) {
    checkNames(field, namesOf(texts), { ...scope, hasItem: step.for_each !== undefined }, report);
  }
  checkNames("for_each", namesOf(step.for_each), scope, report);
}

function checkStep({ steps, inputs }: WorkflowFile, step: Step, index: number, report: Report): void {
  const earlier = ancestorsOf(steps, index);
  if (steps.findIndex(({ id }) => id === step.id) !== index) report("id", say("workflows.idTwice", { id: step.id }));
  checkFields(step, report);
  const unknown = needsOf(steps, index).find((need) => !steps.some(({ id }) => id === need));
  if (unknown) report(fieldThatNames(step, unknown), say("workflows.unknownStep", { id: unknown }));
  if (earlier.has(step.id)) report("needs", say("workflows.cycle", { steps: listOf([...earlier]) }));
  checkSource(steps, step, report);
  checkTemplates(step, { inputs, steps: earlier, hasItem: false }, report);
}

/** Finds what the schema alone cannot: names that lead nowhere, cycles, and fields that do not go together. */
export function checkWorkflow(workflow: WorkflowFile, report: (path: PropertyKey[], message: Message) => void): void {
  const { steps, inputs, outputs } = workflow;
  for (const [index, step] of steps.entries()) {
    checkStep(workflow, step, index, (field, message) => report(["steps", index, field], message));
  }
  const scope = { inputs, steps: new Set(steps.map(({ id }) => id)), hasItem: false };
  for (const [name, text] of Object.entries(outputs)) {
    checkNames(name, namesIn(text), scope, (field, message) => report(["outputs", field], message));
  }
}
