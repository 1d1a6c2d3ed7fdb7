import * as z from "zod";
import { Prompt, RunSettings } from "../../../contracts/execution.ts";
import { MAX_TASKS, TaskDraft, TaskId } from "../../../contracts/tasks.ts";
import { complaint } from "../../../core/problems.ts";
import { parseYaml } from "../../../core/yaml.ts";
import { Commands, Scalar } from "../../models.ts";
import type { Found } from "./adding.ts";
import { type Reading, readChecklist } from "./checklist.ts";

const { agent, model, effort, provider, fixAttempts, timeoutSeconds, on } = RunSettings.shape;
const Names = z.union([Scalar.transform((one) => [one]), z.array(Scalar)]);

// A file can come with a repository, so it has no say in the permission profile.
const Entry = z
  .strictObject({
    id: Scalar.pipe(TaskId).optional(),
    title: Scalar.pipe(TaskDraft.shape.title.unwrap()).optional(),
    prompt: Prompt.optional().describe("By default the title"),
    after: Names.optional().describe("The ids of the tasks whose files it needs"),
    agent: agent.optional(),
    model: model.optional(),
    effort: effort.optional(),
    provider,
    reviewer: agent.optional(),
    checks: Commands.optional().describe("These run for this task, beside the backlog's"),
    fix_attempts: fixAttempts.optional(),
    timeout_seconds: timeoutSeconds.optional(),
    on,
  })
  .refine(({ prompt, title }) => prompt ?? title, complaint("complaint.promptOrTitle"));

const Entries = z
  .array(z.preprocess((entry) => (typeof entry === "string" ? { prompt: entry } : entry), Entry))
  .max(MAX_TASKS, `has more than the limit of ${MAX_TASKS}`);

export const TaskFile = z.strictObject({ tasks: Entries });

async function readYamlTasks(file: string, text: string): Promise<Found[]> {
  const isBareList = !/^["']?tasks["']?\s*:/m.test(text) && /^-\s/m.test(text);
  const entries = isBareList ? await parseYaml(file, text, Entries) : (await parseYaml(file, text, TaskFile)).tasks;
  return entries.map(({ id, title, prompt = title ?? "", after, fix_attempts, timeout_seconds, ...settings }) => ({
    id,
    title,
    prompt,
    after,
    settings: { ...settings, fixAttempts: fix_attempts, timeoutSeconds: timeout_seconds },
    source: `${file} ${id ?? prompt.slice(0, 500)}`,
  }));
}

/** Reads YAML where the file's name says so, and else a Markdown checklist. `isKnown` asks the backlog for an id. */
export async function readTaskFile(file: string, text: string, isKnown: (id: string) => boolean): Promise<Reading> {
  if (/\.(ya?ml|json)$/i.test(file)) return { drafts: await readYamlTasks(file, text), leftOut: [] };
  const { drafts, finished, leftOut } = readChecklist(file, text);
  // What was ticked off outside the backlog is done, and nothing needs to wait for it.
  const done = new Set(finished.filter((id) => !isKnown(id)));
  return { drafts: drafts.map((draft) => ({ ...draft, after: draft.after?.filter((id) => !done.has(id)) })), leftOut };
}
