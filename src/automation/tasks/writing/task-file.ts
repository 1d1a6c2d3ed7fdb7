import { basename, relative, sep } from "node:path";
import * as z from "zod";
import { Prompt, RunSettings } from "../../../contracts/execution.ts";
import { MAX_TASKS, TaskDraft, TaskId } from "../../../contracts/tasks.ts";
import { GigaError } from "../../../core/errors.ts";
import { joined, type Message, say } from "../../../core/messages/say.ts";
import { complaint } from "../../../core/problems.ts";
import { parseYaml } from "../../../core/yaml.ts";
import { Commands, Scalar } from "../../models.ts";
import type { ListFile, Reading } from "./found.ts";

const MAX_LIST_LENGTH = 4_000_000;
/** Counted before the file is parsed, so that one with far too many is refused at once. */
const OPEN_ITEM = /^(?:[-*+•]|\d+[.)]) (?!\[[xX]\])/gm;
const FOREIGN_EXTENSION = /\.(csv|tsv|jsonl|ndjson|xml|html?|toml|ics)$/i;
const CSV_HEADER = /^(?=.*\b(?:summary|title|issue key)\b)(?:"?\w[\w ()/-]*"?[,;\t]){2}/i;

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

/** The drafts of a YAML or JSON text. `name` is for its errors. */
export async function readYamlTasks(name: string | Message, text: string): Promise<TaskDraft[]> {
  const isBareList = !/^["']?tasks["']?\s*:/m.test(text) && /^-\s/m.test(text);
  const entries = isBareList ? await parseYaml(name, text, Entries) : (await parseYaml(name, text, TaskFile)).tasks;
  return entries.map(({ id, title, prompt = title ?? "", after, fix_attempts, timeout_seconds, ...settings }) => ({
    id,
    title,
    prompt,
    after,
    settings: { ...settings, fixAttempts: fix_attempts, timeoutSeconds: timeout_seconds },
  }));
}

/** The other way round: what such a file holds for these tasks. */
export function taskFileOf(tasks: readonly TaskDraft[]): z.input<typeof TaskFile> {
  const entries = tasks.map(({ id, title, prompt, after, settings = {} }) => {
    const { agent, model, effort, provider, checks, on, fixAttempts, timeoutSeconds } = settings;
    const chosen = { agent, model, effort, provider, on, fix_attempts: fixAttempts, timeout_seconds: timeoutSeconds };
    return { id, title, prompt, after: after?.length ? after : undefined, checks, ...chosen };
  });
  return { tasks: entries };
}

async function readYaml({ path, name }: ListFile, text: string): Promise<Reading> {
  const drafts = await readYamlTasks(path, text).catch((error: unknown) => {
    if (!(error instanceof GigaError) || error.code !== "invalid_config") throw error;
    const cause = error.toJSON();
    const isJson = /\.json$/i.test(name);
    const words = isJson
      ? say("lists.foreignJson", { file: path, cause: text.includes('"tasks"') ? cause : say("lists.noTasksKey") })
      : joined([cause, say("lists.orPlan", { file: path })]);
    throw new GigaError("invalid_config", words);
  });
  const found = drafts.map((draft) => {
    const key = draft.id ?? draft.prompt.slice(0, 500);
    return { ...draft, key, source: `${name} ${key}` };
  });
  return { found, account: [say("lists.shape", { shape: "yaml", count: found.length })], leftOut: [] };
}

function foreignFormatOf({ name }: ListFile, text: string): string | undefined {
  const extension = FOREIGN_EXTENSION.exec(name)?.[1];
  if (extension) return extension.toUpperCase();
  if (/^\s*(?:\{\s*"|\[\s*[{"])/.test(text)) return "JSON";
  return CSV_HEADER.test(text.slice(0, 2000)) ? "CSV" : undefined;
}

/** Reads YAML where the file's name says so, and else Markdown. `isKnown` asks the backlog for an id. */
export async function readTaskFile(file: ListFile, text: string, isKnown: (id: string) => boolean): Promise<Reading> {
  if (text.length > MAX_LIST_LENGTH) {
    throw new GigaError("too_large", say("lists.tooLong", { file: file.path, max: MAX_LIST_LENGTH, tasks: MAX_TASKS }));
  }
  const count = text.match(OPEN_ITEM)?.length ?? 0;
  if (count > MAX_TASKS) throw new GigaError("too_large", say("tasks.tooMany", { count, max: MAX_TASKS }));
  if (/\.(ya?ml|json)$/i.test(file.name)) return readYaml(file, text);
  const format = foreignFormatOf(file, text);
  if (format) throw new GigaError("invalid_config", say("lists.foreignFormat", { file: file.path, format }));
  // The parser is large, and most services never import a list.
  return (await import("./markdown/reading.ts")).readMarkdown(file, text, isKnown);
}

/** A list with no path was pasted or piped. */
export function listFileOf(project: string, { name, path }: { name: string; path?: string | undefined }): ListFile {
  if (!path) return { path: basename(name), name: basename(name), isPasted: true };
  const inside = relative(project, path);
  return { path: inside.startsWith(`..${sep}`) ? path : inside, name: basename(name), isPasted: false };
}
