import { lstat, mkdir, unlink } from "node:fs/promises";
import { join, sep } from "node:path";

/** Makes a folder below one that a sandbox can write. A link that was left on the way would lead us out, so it goes. */
export async function makeFolderIn(root: string, path: string): Promise<string> {
  let folder = root;
  for (const name of path.split(sep)) {
    folder = join(folder, name);
    const entry = await lstat(folder).catch(() => undefined);
    if (entry?.isDirectory()) continue;
    if (entry) await unlink(folder);
    await mkdir(folder, { recursive: true });
  }
  return folder;
}
