import type { Environment } from "../../core/environment.ts";
import { createGit, withoutRepositoryVariables } from "./runner.ts";

/** Checks out one commit, branch or tag of another repository into an empty folder. */
export async function fetchCommit(url: string, commit: string, folder: string, env: Environment): Promise<void> {
  const git = createGit(folder, withoutRepositoryVariables(env));
  await git.run(["init", "--quiet"]);
  await git.run(["fetch", "--quiet", "--depth=1", "--", url, commit], {
    env: { GIT_HTTP_LOW_SPEED_LIMIT: "1", GIT_HTTP_LOW_SPEED_TIME: "30" },
  });
  await git.run(["checkout", "--quiet", "FETCH_HEAD"]);
}
