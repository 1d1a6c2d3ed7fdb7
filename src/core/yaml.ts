import type * as z from "zod";
import { GigaError } from "./errors.ts";
import { undecodedLine } from "./text.ts";

/** Reads YAML that a user wrote. An error names the file, the line and the field. */
export async function parseYaml<T>(name: string, text: string, schema: z.ZodType<T>): Promise<T> {
  const { LineCounter, isMap, isNode, isScalar, parseDocument } = await import("yaml");
  const refuse = (line: number, problem: string, remedy = "Correct that line."): GigaError =>
    new GigaError("invalid_config", { message: `${name}:${line}: ${problem}`, remedy });
  const lines = text.split(/\r\n?|\n/);
  const undecoded = undecodedLine(text);
  if (undecoded > 0) throw refuse(undecoded, "this is not UTF-8 text.", "Save it as UTF-8.");
  const lineCounter = new LineCounter();
  const document = parseDocument(lines.join("\n"), { lineCounter, prettyErrors: false });
  const [error] = document.errors;
  const result = error ? undefined : schema.safeParse(document.toJS() ?? {});
  if (result?.success) return result.data;

  const pasted = lines.findIndex((line) => /^[ -]*([\w-]+:)?\u00a0/.test(line));
  if (pasted !== -1)
    throw refuse(pasted + 1, "this has a no-break space, which YAML reads as text.", "Replace it with a plain space.");
  if (error)
    throw refuse(
      lineCounter.linePos(error.pos[0]).line,
      error.message,
      "Correct that line. Indent with spaces, and quote text that holds a colon or starts with {{.",
    );

  const [issue] = result?.error.issues ?? [];
  const unknownKey = issue?.code === "unrecognized_keys" ? issue.keys[0] : undefined;
  const path = issue?.path ?? [];
  const holder =
    path.map((_, cut) => document.getIn(path.slice(0, path.length - cut), true)).find(isNode) ?? document.contents;
  const node =
    (isMap(holder) && holder.items.map(({ key }) => key).find((key) => isScalar(key) && key.value === unknownKey)) ||
    holder;
  const line = lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
  throw refuse(
    line,
    `${[...path, ...(unknownKey ? [unknownKey] : [])].join(".") || "the file"}: ${unknownKey ? "no such field" : issue?.message}`,
  );
}

export async function toYaml(value: unknown): Promise<string> {
  return (await import("yaml")).stringify(value, { lineWidth: 0 });
}
