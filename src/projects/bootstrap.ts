import { mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { GigaError } from "../core/errors.ts";
import { readUsersText } from "../core/files.ts";
import { openJsonStore } from "../core/json-store.ts";
import { say } from "../core/messages/say.ts";
import { isInside, resolveLinks } from "../core/paths.ts";
import { sha256 } from "../core/security.ts";
import { PROJECT_CONFIG_FILE } from "./config.ts";
import type { GitAt } from "./git/runner.ts";
import { openFolder } from "./proposal/folder.ts";
import { proposedSettings } from "./proposal/settings.ts";
import type { Trust } from "./trust.ts";

export const InitPlan = z.object({
  path: z.string(),
  content: z.string().describe("What would be written, or what is there"),
  exists: z.boolean(),
  digest: z.string(),
});
export type InitPlan = z.infer<typeof InitPlan>;

/** Asked only when there is something to propose, since it starts agents. */
type FindReviewer = () => Promise<string | undefined>;

export interface Bootstrap {
  plan(root: string, findReviewer?: FindReviewer): Promise<InitPlan>;
  /** `digest` is the plan's that the user saw. */
  write(root: string, digest: string | undefined, findReviewer: FindReviewer): Promise<InitPlan>;
  /** Removes the file, if it is still as `write` left it. */
  undo(root: string): Promise<InitPlan>;
}

export function createBootstrap(storePath: string, trust: Trust, gitAt: GitAt): Bootstrap {
  const written = openJsonStore(storePath, z.record(z.string(), z.string()), {});

  async function plan(root: string, findReviewer?: FindReviewer): Promise<InitPlan> {
    const path = join(root, PROJECT_CONFIG_FILE);
    const present = readUsersText(path);
    const content = present ?? proposedSettings(await openFolder(gitAt(root), root), await findReviewer?.());
    return { path, content, exists: present !== undefined, digest: sha256(content) };
  }

  return {
    plan,
    async write(root, shown, findReviewer) {
      const { path, content, exists, digest } = await plan(root, findReviewer);
      if (exists || !isInside(root, resolveLinks(path))) {
        throw new GigaError("conflict", say("projects.initFileExists", { path }));
      }
      if (shown && shown !== digest) {
        throw new GigaError("stale_review", say("projects.changedAfterPreview"));
      }
      written.write({ ...written.read(), [root]: digest });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, { flag: "wx" });
      // The user has just read these commands. Anything else that waits for trust still does.
      trust.grantFile(root, PROJECT_CONFIG_FILE);
      return plan(root);
    },
    async undo(root) {
      const { path, exists, digest } = await plan(root);
      if (!exists || written.read()[root] !== digest) {
        throw new GigaError("conflict", say("projects.initFileEdited", { path }));
      }
      rmSync(path);
      if (readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
      return plan(root);
    },
  };
}
