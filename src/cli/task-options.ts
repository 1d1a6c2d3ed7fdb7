import { Command, InvalidArgumentError } from "commander";
import type { TaskSettings } from "../contracts/tasks.ts";
import { deadlineOf } from "../core/clock.ts";
import type { Cli } from "./context.ts";
import { addRunOptions, type RunFlags, requestFrom } from "./run-options.ts";

/** A task always edits, in a new session, from the staging branch. */
const NOT_FOR_TASKS = [
  "--continue",
  "--session",
  "--mode",
  "--here",
  "--base",
  "--include-uncommitted",
  "--in-place",
  "--untrusted",
  "--title",
  "--prove",
  "--verbose",
];

const DEFAULTS: Record<string, string> = {
  "--permissions": "what needs your approval (default: sandbox)",
  "--fix-attempts": "hand a failed check or a conflict back to the agent up to n times (default: 2)",
  "--timeout": "the limit for each turn, check and set-up (default: 2 hours for a turn)",
  "--on-limit": "at a usage limit or an outage: fail, wait, or the agent that takes over (default: wait)",
};

/** Adds the run options that apply to tasks, but none that the command has for itself. */
export function addTaskOptions(command: Command): Command {
  const taken = [...NOT_FOR_TASKS, ...command.options.map(({ long }) => long)];
  for (const option of addRunOptions(new Command()).options) {
    if (taken.includes(option.long)) continue;
    option.description = DEFAULTS[option.long ?? ""] ?? option.description;
    command.addOption(option);
  }
  return command;
}

export function settingsFrom(cli: Cli, flags: RunFlags): TaskSettings {
  const { prompt, title, base, cwd, env, noInput, ...settings } = requestFrom(cli, "", flags);
  return { ...settings, noInput: noInput || undefined };
}

export function deadline(text: string): string {
  const time = deadlineOf(text.trim(), Date.now());
  if (time !== undefined) return new Date(time).toISOString();
  throw new InvalidArgumentError("It must be a time of day such as 07:00, a length such as 8h, or a date and time.");
}

export function dollars(text: string): number {
  const amount = Number(text.replace(/^\$/, ""));
  if (amount > 0 && Number.isFinite(amount)) return amount;
  throw new InvalidArgumentError("It must be a number of dollars above 0.");
}

/** Takes `--after a --after b` and `--after a,b` alike. */
export function names(text: string, earlier: string[] | boolean | undefined): string[] {
  return [...(Array.isArray(earlier) ? earlier : []), ...text.split(/[\s,]+/).filter(Boolean)];
}
