import { dirname } from "node:path";
import { DEMO_BACKLOG } from "../../contracts/demo-backlog.ts";
import type { Environment } from "../../core/environment.ts";
import type { Projects } from "../../projects/api.ts";
import type { Automation } from "../models.ts";
import type { Backlog } from "./service.ts";

interface Deps {
  projects: Pick<Projects, "createScratch">;
  automation: { backlog(root: string): Backlog };
}

/** An ordinary backlog, done by the scripted agent on a scratch repository. */
export async function startDemoBacklog({ projects, automation }: Deps, given: Environment): Promise<Automation> {
  const backlog = automation.backlog(await projects.createScratch("shop", DEMO_BACKLOG.files));
  // The check needs Node, which the caller's PATH may lack although this service runs on it.
  const env = { ...given, PATH: `${dirname(process.execPath)}:${given.PATH}` };
  for (const { id, prompt, after } of DEMO_BACKLOG.tasks) backlog.add({ id, prompt, after }, env);
  // Not the sandbox, so that the demo runs on any machine. Its agent writes only these known files.
  const settings = { agent: "demo", permissions: "workspace" as const, checks: [DEMO_BACKLOG.check] };
  return backlog.start({ settings }, env);
}
