import { parse, TomlError } from "smol-toml";
import type * as z from "zod";
import { GigaError } from "./errors.ts";
import { readUsersText } from "./files.ts";
import { commandWithNoBreakSpace, FENCE, fenceLine, NO_BREAK_SPACE } from "./pasted-text.ts";
import { lineOf } from "./toml-edit.ts";

/** Reads a TOML file that a user wrote. A missing file is an empty one; an error names the line and field. */
export function readConfig<T>(path: string, schema: z.ZodType<T>): T {
  return parseConfig(path, readUsersText(path) ?? "", schema);
}

export function parseConfig<T>(path: string, text: string, schema: z.ZodType<T>): T {
  const result = schema.safeParse(parseToml(path, text));
  if (result.success) {
    const command = commandWithNoBreakSpace(result.data);
    if (!command) return result.data;
    throw new GigaError("invalid_config", {
      message: `${path}:${lineOf(text, command)}: ${command.join(".")}: ${NO_BREAK_SPACE.problem}`,
      remedy: NO_BREAK_SPACE.remedy,
    });
  }

  const [issue] = result.error.issues;
  const unknownKey = issue?.code === "unrecognized_keys" ? issue.keys[0] : undefined;
  const field = [...(issue?.path ?? []), ...(unknownKey ? [unknownKey] : [])].map(String);
  throw new GigaError("invalid_config", {
    message: `${path}:${lineOf(text, field)}: ${field.join(".")}: ${unknownKey ? "no such setting" : issue?.message}`,
    remedy: "Correct that line. The settings are listed in docs/configuration.md.",
  });
}

/** For a file that did not parse. */
export function refuseFence(path: string, text: string): void {
  const line = fenceLine(text.split("\n"));
  if (line > 0) {
    throw new GigaError("invalid_config", { message: `${path}:${line}: ${FENCE.problem}`, remedy: FENCE.remedy });
  }
}

function unseenFaultIn(line: string): string | undefined {
  if (line.includes("\u00a0")) return "this has a no-break space.";
  return /\r./s.test(line) ? "this has a bare carriage return for a line ending." : undefined;
}

export function parseToml(path: string, text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    refuseFence(path, text);
    const unseen = unseenFaultIn(text.split("\n")[error.line - 1] ?? "");
    throw new GigaError("invalid_config", {
      message: `${path}:${error.line}: ${unseen ?? error.message.split("\n")[0]}`,
      remedy: 'Correct that line. Text needs straight quotes, as in agent = "codex".',
    });
  }
}
