import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Harness } from "../contracts/harness.ts";
import type { Spawn } from "../contracts/processes.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import { openJsonStore } from "../core/json-store.ts";
import { ConformanceReport, type Phrases } from "./sdk/capability-matrix.ts";

interface Trial {
  harness: Harness;
  env: Environment;
  model: string | null;
  phrases: z.infer<typeof Phrases>;
  spawn: Spawn;
}

const storeIn = (folder: DataFolder) => openJsonStore(folder.conformance, z.array(ConformanceReport), []);

/** Each agent's latest. */
export function conformanceReports(folder: DataFolder): ConformanceReport[] {
  return storeIn(folder).read();
}

/** Tries the agent in an empty folder, and keeps the report. */
export async function checkConformance(folder: DataFolder, trial: Trial): Promise<ConformanceReport> {
  const { harness, env, model, phrases, spawn } = trial;
  const cwd = mkdtempSync(join(folder.scratch, "work-"));
  const scratch = mkdtempSync(join(folder.scratch, "agent-"));
  const launch = { cwd, scratch, env, model, effort: null, projectTrusted: true, spawn, record() {} };
  const { runConformance } = await import("./sdk/conformance.ts");
  const report = await runConformance(harness, launch, phrases);
  const others = conformanceReports(folder).filter(({ agent }) => agent !== harness.id);
  storeIn(folder).write([...others, report]);
  return report;
}
