import type { IncomingMessage } from "node:http";
import { parse } from "node:querystring";
import type * as z from "zod";
import { GigaError } from "../../core/errors.ts";
import { parseJson } from "../../core/json-codec.ts";
import { joined, say } from "../../core/messages/say.ts";
import { complaintOf } from "../../core/problems.ts";

const MAX_BODY_BYTES = 8 * 1024 * 1024;

export function validate<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 3).map((issue) => {
    const field = issue.path.join(".");
    const problem = complaintOf(issue);
    if (/^[a-z]/.test(problem.message)) return say("input.fieldIsWrong", { field, problem });
    return joined([field || say("input.wholeRequest"), problem], ": ");
  });
  throw new GigaError("invalid_input", say("input.wrongRequest", { problems: joined(problems, ". ") }));
}

/** A parameter given once is a string, and one given several times is a list. */
export function readQuery(search: string): unknown {
  const parameters = Object.entries(parse(search, "&", "=", { maxKeys: 0 }));
  return Object.fromEntries(parameters.filter(([, value]) => [value].flat().join("") !== ""));
}

/** An empty body reads as `{}`. One past the limit is refused as soon as that shows. */
export async function readBody(request: IncomingMessage, limit = MAX_BODY_BYTES): Promise<unknown> {
  const tooLarge = (): GigaError =>
    new GigaError("too_large", say("api.requestTooLarge", { max: Math.floor(limit / 2 ** 20) }));
  if (Number(request.headers["content-length"]) > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > limit) throw tooLarge();
    chunks.push(chunk);
  }
  const body = size === 0 ? {} : parseJson(new TextDecoder().decode(Buffer.concat(chunks)));
  if (body !== undefined) return body;
  throw new GigaError("invalid_input", say("api.notJson"));
}
