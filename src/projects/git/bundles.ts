import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { DataFolder } from "../../core/data-folder.ts";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { sha256 } from "../../core/security.ts";
import { commonDirOf } from "./layout.ts";
import { updateRefs } from "./refs.ts";
import type { GitAt } from "./runner.ts";

const RECENT = 20;
const MAX_HEADER_BYTES = 2 ** 20;
const DURABLY = { "core.fsync": "loose-object", "core.fsyncMethod": "batch" };

/** Moves commits between machines that share no file system. */
export interface Bundles {
  /** A bundle of `commit`, without what `known` holds. Git bundles only refs, so the commit is put under `ref`. */
  write(root: string, commit: string, known: readonly string[], ref: string): Promise<Readable>;
  /** Takes `commit` in, checking every object, and keeps it under the ref. */
  read(root: string, bundle: Readable, commit: string, ref: string): Promise<void>;
  /** The same for one run's work, as loose objects. A pack for each run would slow every git command in the project. */
  unpack(root: string, bundle: Readable, commit: string, ref: string): Promise<void>;
  /** This machine's own repository for another machine's project. */
  mirrorOf(project: string): Promise<string>;
  /** The commits at which a shallow clone's history is cut off. A bundle does not name them. */
  shallowCommits(root: string): string[];
  addShallowCommits(root: string, commits: readonly string[]): void;
  has(root: string, commit: string): Promise<boolean>;
  recent(root: string): Promise<string[]>;
}

/** A bundle is a list of commits, an empty line, and a pack. */
async function packOffsetIn(file: string): Promise<number> {
  const beginning = await buffer(createReadStream(file, { end: MAX_HEADER_BYTES }));
  return beginning.indexOf("\n\n") + 2;
}

const shallowFileOf = (root: string): string => join(commonDirOf(root), "shallow");

function shallowCommits(root: string): string[] {
  return (readTextIfPresent(shallowFileOf(root)) ?? "").split("\n").filter(Boolean);
}

function addShallowCommits(root: string, commits: readonly string[]): void {
  if (commits.length === 0) return;
  const all = new Set([...shallowCommits(root), ...commits]);
  writeAtomically(shallowFileOf(root), `${[...all].join("\n")}\n`);
}

export function createBundles(gitAt: GitAt, { scratch, mirrors }: DataFolder): Bundles {
  const has: Bundles["has"] = async (root, commit) =>
    (await gitAt(root).run(["cat-file", "-e", `${commit}^{commit}`], { allow: [1, 128] })).code === 0;

  async function withFile(bundle: Readable, work: (file: string) => Promise<void>): Promise<void> {
    const file = join(scratch, randomUUID());
    try {
      await pipeline(bundle, createWriteStream(file));
      await work(file);
    } finally {
      rmSync(file, { force: true });
    }
  }

  return {
    has,
    shallowCommits,
    addShallowCommits,
    async write(root, commit, known, ref) {
      const git = gitAt(root);
      const file = join(scratch, randomUUID());
      await updateRefs(git, [`update ${ref} ${commit}`]);
      const input = known.map((other) => `^${other}\n`).join("");
      await git.run(["bundle", "create", "--quiet", file, "--ignore-missing", ref, "--stdin"], { input });
      return createReadStream(file).once("close", () => rmSync(file, { force: true }));
    },
    read: (root, bundle, commit, ref) =>
      withFile(bundle, async (file) => {
        const quietly = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
        await gitAt(root).run(["fetch", ...quietly, file, `+${commit}:${ref}`]);
      }),
    unpack: (root, bundle, commit, ref) =>
      withFile(bundle, async (file) => {
        const git = gitAt(root);
        const start = await packOffsetIn(file);
        const input = () => createReadStream(file, { start });
        await git.run(["unpack-objects", "-q", "--strict"], { input, settings: DURABLY });
        await updateRefs(git, [`update ${ref} ${commit}^{commit}`]);
      }),
    async mirrorOf(project) {
      const root = join(mirrors, sha256(project).slice(0, 12), basename(project));
      mkdirSync(root, { recursive: true });
      if (!existsSync(join(root, ".git", "HEAD"))) await gitAt(root).run(["init", "--quiet"]);
      return root;
    },
    recent: async (root) =>
      (
        await gitAt(root).read([
          "for-each-ref",
          "--sort=-committerdate",
          `--count=${RECENT}`,
          "--format=%(objectname)",
          "refs/gigaloom/*/hub",
        ])
      )
        .split("\n")
        .filter(Boolean),
  };
}
