import * as z from "zod";
import { ErrorDetail, Message } from "../../contracts/serialization.ts";
import { complaint } from "../../core/problems.ts";

export const ProjectFilePath = z
  .string()
  .regex(
    /^\.giga\/(config\.toml|(agents|workflows|schedules|evals)\/[^./\\\0][^/\\\0]{0,99}\.ya?ml)$/,
    complaint("complaint.projectFile"),
  );

export const ProjectFile = z.object({
  path: z.string(),
  text: z.string().describe("For a file that is not there, a template"),
  digest: z.string().nullable().describe("Of the file as it is on disk. Null when it is not there"),
});
export type ProjectFile = z.infer<typeof ProjectFile>;

export const DraftReport = z.object({
  problem: ErrorDetail.extend({ line: z.int() }).nullable(),
  warnings: z.array(Message).describe("What it would break in other files. It can be saved all the same"),
  steps: z.array(z.object({ id: z.string(), kind: z.string(), needs: z.array(z.string()) })).describe("A workflow's"),
  next: z.array(z.string()).describe("A schedule's next times"),
});
export type DraftReport = z.infer<typeof DraftReport>;
