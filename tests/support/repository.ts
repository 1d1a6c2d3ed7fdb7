import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "./agents.ts";

export type Repository = ReturnType<typeof folderAt>;

/** Helpers for the files of a checkout or a worktree. */
export function folderAt(path: string, env: Record<string, string>) {
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: path, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 }).trimEnd();
  const write = (file: string, content: string | Buffer) => writeFile(join(path, file), content);
  return {
    path,
    git,
    write,
    read: (file: string) => readFileSync(join(path, file), "utf8"),
    has: (file: string) => existsSync(join(path, file)),
    commit(files: Record<string, string | Buffer>) {
      for (const [file, content] of Object.entries(files)) write(file, content);
      git("add", "--", ...Object.keys(files));
      git("commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Add files");
    },
  };
}

export function createRepository(path: string, env: Record<string, string>, files: Record<string, string>): Repository {
  mkdirSync(path, { recursive: true });
  const repository = folderAt(path, env);
  repository.git("init", "--quiet", "--initial-branch=main");
  if (Object.keys(files).length > 0) repository.commit(files);
  return repository;
}
