import * as z from "zod";
import { MAX_QUESTIONS } from "../../../contracts/task-plans.ts";
import type { TaskDraft } from "../../../contracts/tasks.ts";
import { GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { truncate } from "../../../core/text.ts";
import { parseYaml } from "../../../core/yaml.ts";
import { readYamlTasks } from "../writing/task-file.ts";

const MAX_SUMMARY_LENGTH = 600;

/** A fence inside a task's prompt is indented further, so it does not end the block. */
const FENCED = /^([ \t]*)(`{3,})([^\n`]*)\n([\s\S]*?)^\1\2[^\S\n]*$/gm;

const Questions = z.strictObject({ questions: z.array(z.string().trim().min(1).max(1000)).min(1).max(MAX_QUESTIONS) });

export type Answer = { questions: string[] } | { drafts: TaskDraft[]; summary: string };

/** Reads the last YAML block of a planner's answer. What is thrown goes back to it. */
export async function readAnswer(text: string, limits: { mayAsk: boolean; maxTasks: number }): Promise<Answer> {
  const block = [...text.matchAll(FENCED)].findLast(([, , , language = ""]) => /^(?:ya?ml)?$/i.test(language.trim()));
  if (!block) throw new GigaError("invalid_config", say("plans.noBlock"));
  const [, indent = "", , , indented = ""] = block;
  const yaml = indented.replace(new RegExp(`^${indent}`, "gm"), "");
  const name = say("plans.block");

  if (/^questions\s*:/m.test(yaml) && !/^tasks\s*:/m.test(yaml)) {
    if (!limits.mayAsk) throw new GigaError("invalid_config", say("plans.askedAgain"));
    return parseYaml(name, yaml, Questions);
  }
  const drafts = await readYamlTasks(name, yaml);
  if (drafts.length > limits.maxTasks) {
    throw new GigaError("invalid_config", say("plans.tooLarge", { count: drafts.length, max: limits.maxTasks }));
  }
  const lastWords =
    text
      .slice(0, block.index)
      .trim()
      .split(/\n\s*\n/)
      .at(-1) ?? "";
  return { drafts, summary: truncate(lastWords.replace(/\s+/g, " "), MAX_SUMMARY_LENGTH) };
}
