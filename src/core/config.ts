import { parse, TomlError } from "smol-toml";
import type * as z from "zod";
import { faultAt } from "./errors.ts";
import { readUsersText } from "./files.ts";
import { joined, type Message, say } from "./messages/say.ts";
import { commandWithNoBreakSpace, fenceLine } from "./pasted-text.ts";
import { complaintOf } from "./problems.ts";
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
    throw faultAt(path, lineOf(text, command), say("input.noBreakSpaceInCommand", { field: command.join(".") }));
  }

  const [issue] = result.error.issues;
  const unknownKey = issue?.code === "unrecognized_keys" ? issue.keys[0] : undefined;
  const field = [...(issue?.path ?? []), ...(unknownKey ? [unknownKey] : [])].map(String);
  const problem = unknownKey ? say("input.noSuchSetting") : complaintOf(issue);
  throw faultAt(path, lineOf(text, field), say("input.wrongSetting", { field: field.join("."), problem }));
}

/** For a file that did not parse. */
export function refuseFence(path: string, text: string): void {
  const line = fenceLine(text.split("\n"));
  if (line > 0) throw faultAt(path, line, say("input.codeFence"));
}

function unseenFaultIn(line: string): Message | undefined {
  if (line.includes("\u00a0")) return say("input.noBreakSpace");
  return /\r./s.test(line) ? say("input.bareReturn") : undefined;
}

export function parseToml(path: string, text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    refuseFence(path, text);
    const unseen = unseenFaultIn(text.split("\n")[error.line - 1] ?? "");
    const [first = ""] = error.message.split("\n");
    const problem =
      unseen ?? say("input.tomlSyntax", { text: first, detail: first.replace(/^Invalid TOML document: /, "") });
    throw faultAt(path, error.line, joined([problem, say("input.correctToml")]));
  }
}
