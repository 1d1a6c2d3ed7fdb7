import * as z from "zod";
import { Message } from "../../contracts/serialization.ts";
import { toGigaError } from "../../core/errors.ts";

export const Diagnosis = z.object({
  subject: z.string(),
  subjectMessage: Message.optional(),
  level: z.enum(["ok", "warning", "error"]),
  ...Message.shape,
  remedy: z.string().optional().describe("Every warning and error has one"),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

export type Verdict = Omit<Diagnosis, "subject">;

/** A string is a name, a path or a version, which no language changes. */
export const fine = (found: Message | string): Verdict => ({
  level: "ok",
  ...(typeof found === "string" ? { message: found } : found),
});

export function problemIn(problem: Message & Pick<Verdict, "remedy">, level: Verdict["level"] = "error"): Verdict {
  const { message, remedy, id, params } = problem;
  return { level, message, remedy, id, params };
}

export function failed(subject: string, error: unknown): Diagnosis {
  return { subject, ...problemIn(toGigaError(error)) };
}

/** A check that throws is a finding like any other, and the rest go on. */
export async function examine(subject: string, check: () => Verdict | Promise<Verdict>): Promise<Diagnosis> {
  try {
    return { subject, ...(await check()) };
  } catch (error) {
    return failed(subject, error);
  }
}
