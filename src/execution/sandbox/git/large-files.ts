import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { SupervisedProcess } from "../../../contracts/processes.ts";
import { entriesOf } from "../../../core/files.ts";

interface Repositories {
  folder: string;
  common: string;
  startInside(script: string, ...args: string[]): Promise<SupervisedProcess>;
}

const namesIn = (folder: string, shape: RegExp): string[] =>
  entriesOf(folder).flatMap(({ name }) => (shape.test(name) ? join(folder, name) : []));

/** Read inside, where a link leads to nothing secret, and kept only if it is what its name says. */
async function copyObject(git: Repositories, source: string, target: string): Promise<void> {
  const staged = `${target}.partial`;
  const hash = createHash("sha256");
  await mkdir(dirname(target), { recursive: true });
  const reading = await git.startInside('exec cat -- "$1"', source);
  reading.stdin.end();
  reading.stderr.resume();
  await pipeline(
    reading.stdout.on("data", (chunk: Buffer) => hash.update(chunk)),
    createWriteStream(staged),
  );
  if (target.endsWith(hash.digest("hex"))) await rename(staged, target);
  else await rm(staged);
}

/** Git LFS keeps a file's content beside the commits. Without it, they could not be pushed or checked out. */
export async function copyLargeFiles(git: Repositories): Promise<void> {
  const sources = namesIn(join(git.folder, "lfs", "objects"), /^[0-9a-f]{2}$/)
    .flatMap((folder) => namesIn(folder, /^[0-9a-f]{2}$/))
    .flatMap((folder) => namesIn(folder, /^[0-9a-f]{64}$/));
  for (const source of sources) {
    const target = join(git.common, source.slice(git.folder.length));
    if (!existsSync(target)) await copyObject(git, source, target);
  }
}
