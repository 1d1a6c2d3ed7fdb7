import { ZodError } from "zod";
import { messageOf } from "./errors.ts";

/** One line for what was thrown, with the field when a schema refused it. */
export function problemOf(error: unknown): string {
  const [issue] = error instanceof ZodError ? error.issues : [];
  return issue ? `${issue.path.join(".")} ${issue.message}`.trim() : messageOf(error);
}
