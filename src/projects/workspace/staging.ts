import { chmodSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join, posix } from "node:path";
import { createLimiter } from "../../core/concurrency.ts";
import type { Step } from "../git/diffs.ts";
import { type DiskView, entryAt } from "../git/disk-view.ts";
import { gitDirOf, type WorkingFolder } from "../git/layout.ts";
import { joinFields, onDisk } from "../git/paths.ts";
import type { Git } from "../git/runner.ts";
import { stagedFiles } from "./swap.ts";

const PARALLEL_FLUSHES = 16;

export interface Staging {
  /** Its index holds the files. */
  git: Git;
  staging: string;
  arriving: readonly Step[];
  /** Files to write as these objects are, with no conversion of line ends or encoding. */
  verbatim: ReadonlyMap<string, string>;
  seen: DiskView;
}

/** Out of sight in git's folder, unless that is on another disk, which a rename cannot reach. */
export function stagingFolderFor(folder: WorkingFolder, id: string): string {
  const gitDir = gitDirOf(folder);
  const isSameDisk = statSync(gitDir).dev === statSync(folder.path).dev;
  return isSameDisk ? join(gitDir, `gigaloom-${id}`) : join(folder.path, `.gigaloom-${id}`);
}

async function writeVerbatim({ git, staging, verbatim }: Staging): Promise<void> {
  if (verbatim.size === 0) return;
  const output = await git.bytes(["cat-file", "--batch=%(objectsize)"], {
    input: `${[...verbatim.values()].join("\n")}\n`,
  });
  let position = 0;
  for (const path of verbatim.keys()) {
    const start = output.indexOf("\n", position) + 1;
    const end = start + Number(output.subarray(position, start).toString());
    writeFileSync(onDisk(stagedFiles(staging), path), output.subarray(start, end));
    position = end + 1;
  }
}

/** A file that takes another's place gets its permissions, and is on the disk before that one goes. */
async function inheritFrom(old: number, staged: Buffer, { mode, previousMode }: Step): Promise<void> {
  const file = await open(staged, "r");
  await file.sync().finally(() => file.close());
  const permissions = old & 0o777;
  const runBits = mode === "100755" ? (permissions & 0o444) >> 2 : 0;
  chmodSync(staged, mode === previousMode ? permissions : (permissions & 0o666) | runBits);
}

/** Writes the new files as a checkout would, through the project's filters, but into the staging folder. */
export async function stageFiles(request: Staging): Promise<void> {
  const { git, staging, arriving, seen } = request;
  const folder = stagedFiles(staging);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(staging, ".gitignore"), "*\n");
  if (arriving.length === 0) return;
  const input = joinFields(arriving.map(({ path }) => path));
  const checkout = ["checkout-index", "-z", "--stdin"];
  // Git reads attributes from the working folder first, where they would still be the old ones.
  if (arriving.some(({ path }) => posix.basename(path) === ".gitattributes")) {
    await git.in(folder).run(checkout, { input, env: { GIT_WORK_TREE: folder } });
  } else {
    await git.run(["checkout-index", `--prefix=${folder}/`, ...checkout.slice(1)], { input });
  }
  await writeVerbatim(request);

  const limited = createLimiter(PARALLEL_FLUSHES);
  await Promise.all(
    arriving.map(async (step) => {
      const old = seen.entry(step.path);
      const staged = onDisk(folder, step.path);
      if (old?.isFile() && entryAt(staged)?.isFile()) await limited(() => inheritFrom(Number(old.mode), staged, step));
    }),
  );
}
