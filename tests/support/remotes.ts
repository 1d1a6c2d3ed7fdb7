import { chmodSync } from "node:fs";
import { join } from "node:path";
import { folderAt, type Repository } from "./repository.ts";
import type { World } from "./world.ts";

/** Gives the world's repository a bare `origin` on disk. */
export function addRemote({ root, repo, env }: World): Repository {
  const path = join(root, "origin.git");
  repo.git("clone", "--quiet", "--bare", repo.path, path);
  repo.git("remote", "add", "origin", path);
  return folderAt(path, env);
}

export function addHook({ repo }: World, name: string, script: string): void {
  repo.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(join(repo.path, ".git/hooks", name), 0o755);
}
