import * as z from "zod";
import { toGigaError } from "../../core/errors.ts";

export const Diagnosis = z.object({
  subject: z.string(),
  level: z.enum(["ok", "warning", "error"]),
  message: z.string(),
  remedy: z.string().optional().describe("Every warning and error has one"),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

export type Verdict = Omit<Diagnosis, "subject">;

export const fine = (message: string): Verdict => ({ level: "ok", message });

export function failed(subject: string, error: unknown): Diagnosis {
  const { message, remedy } = toGigaError(error);
  return { subject, level: "error", message, remedy };
}

/** A check that throws is a finding like any other, and the rest go on. */
export async function examine(subject: string, check: () => Verdict | Promise<Verdict>): Promise<Diagnosis> {
  try {
    return { subject, ...(await check()) };
  } catch (error) {
    return failed(subject, error);
  }
}
