import { type Command, InvalidArgumentError, Option } from "commander";

export function examples(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
}

export function choice(flags: string, description: string, values: readonly string[]): Option {
  return new Option(flags, description).choices(values);
}

export function collect(value: string, earlier: string[] | boolean | undefined): string[] {
  return [...(Array.isArray(earlier) ? earlier : []), value];
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

export function seconds(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number of seconds above 0.");
}

export const ID_HELP = "a run or session id, or the start of one (default: this project's latest)";

export const ON = ["--on <label>", "run on a worker that has this label"] as const;

export const PROFILES = ["ask", "workspace", "sandbox", "full"];
