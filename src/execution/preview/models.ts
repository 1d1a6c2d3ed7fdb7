import * as z from "zod";
import { ErrorDetail } from "../../contracts/serialization.ts";

export const Preview = z.object({
  sessionId: z.string(),
  status: z.enum(["stopped", "starting", "running", "failed"]),
  command: z.string().nullable().describe("Null when the project has no trusted `preview` setting"),
  url: z.string().nullable().describe("Where a browser on the service's machine finds the app, while it runs"),
  sandboxed: z.boolean(),
  log: z.string().describe("The end of what the command has printed"),
  logLength: z.int().describe("How much it has printed in all"),
  error: ErrorDetail.nullable(),
});
export type Preview = z.infer<typeof Preview>;
