import * as z from "zod";
import { ProjectConfig } from "../../contracts/settings.ts";
import { parseConfig } from "../../core/config.ts";
import { InitPlan, PROJECT_CONFIG_FILE, type Projects, readProjectConfig } from "../../projects/api.ts";
import { examineCommands } from "./commands.ts";
import { Diagnosis, failed } from "./findings.ts";

export const ExaminedInitPlan = InitPlan.extend({
  warnings: z.array(Diagnosis).describe("Its commands that cannot run on this machine, or an error in the file"),
});

export async function examineInitPlan(
  plan: InitPlan,
  root: string,
  searchPath: string,
): Promise<z.infer<typeof ExaminedInitPlan>> {
  try {
    const findings = await examineCommands(parseConfig(plan.path, plan.content, ProjectConfig), root, searchPath);
    return { ...plan, warnings: findings.filter(({ level }) => level !== "ok") };
  } catch (error) {
    return { ...plan, warnings: [failed(PROJECT_CONFIG_FILE, error)] };
  }
}

export async function examineProject(projects: Projects, cwd: string, searchPath: string): Promise<Diagnosis[]> {
  // A folder that cannot be a project has no commands, and a missing git is a finding of its own.
  const project = await projects.resolve(cwd).catch(() => undefined);
  if (!project) return [];
  try {
    return await examineCommands(readProjectConfig(project.root), project.root, searchPath);
  } catch (error) {
    return [failed(PROJECT_CONFIG_FILE, error)];
  }
}
