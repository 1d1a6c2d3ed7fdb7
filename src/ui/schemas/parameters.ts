import * as z from "zod";
import { CallerEnvironment } from "../../contracts/execution.ts";
import { ExtensionName } from "../../contracts/extensions.ts";
import { AbsolutePath } from "../../contracts/serialization.ts";
import { complaint } from "../../core/problems.ts";

export const paging = {
  limit: z.coerce.number<number>().int().min(1).max(1000).default(50),
  cursor: z.string().optional(),
};

export const flag = z.stringbool().optional();

export const folder = z.string().min(1).describe("An absolute path in the project");

/** A parameter that may be given several times. */
export const repeated = z.union([z.string().transform((one) => [one]), z.array(z.string())]).default([]);

export const WithEnvironment = z.strictObject({ env: CallerEnvironment.optional() });

export const FromFolder = WithEnvironment.extend({ cwd: AbsolutePath.optional() });

export const FromProject = WithEnvironment.extend({ cwd: folder });

export const FromProjectOrWorkers = FromProject.extend({
  on: ExtensionName.optional().describe("Do its runs on workers that have this label"),
});

export const GitObject = z.string().regex(/^[0-9a-f]{40,64}$/, complaint("complaint.gitObject"));

export const consent = {
  expect: z.string().optional().describe("A digest. By default, the files must be as they were last shown"),
  confirmed: z.boolean().optional().describe("A person agrees that files which were not shown land too"),
};

export const undoing = z.object({
  undoId: z.string().optional().describe("From the reply of the step that is meant. By default, the latest"),
});
