import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { openDatabase } from "../../src/core/sqlite.ts";
import { writeFile } from "./agents.ts";
import { createRepository } from "./repository.ts";
import type { World } from "./world.ts";

/** The sample's database is kept as SQL and its repository as a stream, so that their paths can become the world's. */
export function restoreSample({ root, data, repo, env }: World, sample: string): void {
  for (const name of readdirSync(join(sample, "data"), { recursive: true, encoding: "utf8" })) {
    const source = join(sample, "data", name);
    if (statSync(source).isDirectory()) continue;
    const text = readFileSync(source, "utf8").replaceAll("/example/samples", root);
    if (name !== "runtime.sql") writeFile(join(data, name), text);
    else {
      const database = openDatabase(join(data, "runtime.sqlite"));
      database.exec(text);
      database.close();
    }
  }
  rmSync(repo.path, { recursive: true });
  createRepository(repo.path, env, {});
  const input = readFileSync(join(sample, "repository.fast-import"));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.path, env, input });
  repo.git("reset", "--quiet", "--hard", "main");
}
