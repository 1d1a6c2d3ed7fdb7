import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { unzipSync } from "fflate";
import { extract } from "tar";
import { GigaError, whyOf } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";

export const MAX_UNPACKED_BYTES = 2 * 2 ** 30;
export const MAX_FILES = 100_000;

export function refusePackage(problem: Message): GigaError {
  return new GigaError("package_refused", say("integrations.packageRefused", { problem }));
}

/** A path that a package names, which must stay in the package. */
export function pathWithin(folder: string, name: string): string {
  const path = resolve(folder, name);
  if (!isInside(folder, resolveLinks(path))) throw refusePackage(say("integrations.pathLeadsOut", { name }));
  return path;
}

export function writeWithin(folder: string, name: string, content: string | Uint8Array): void {
  const path = pathWithin(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Unpacks a zip, or a tar that is plain or compressed with gzip or bzip2. */
export async function unpack(archive: Buffer, folder: string): Promise<void> {
  let files = 0;
  let bytes = 0;
  const fits = (size: number): boolean => {
    files = files + 1;
    bytes = bytes + size;
    return files <= MAX_FILES && bytes <= MAX_UNPACKED_BYTES;
  };
  const magic = archive.toString("latin1", 0, 3);
  try {
    if (magic.startsWith("PK")) {
      const entries = unzipSync(archive, {
        filter: ({ name, originalSize }) => !name.endsWith("/") && fits(originalSize),
      });
      for (const [name, content] of Object.entries(entries)) writeWithin(folder, name, content);
    } else {
      const file = `${folder}.archive`;
      writeFileSync(file, archive);
      if (magic === "BZh") await promisify(execFile)("bzip2", ["--decompress", file]);
      const tar = magic === "BZh" ? `${file}.out` : file;
      // Without `sync`, it would go on writing after an entry that it refused.
      extract({
        file: tar,
        cwd: folder,
        sync: true,
        strict: true,
        preserveOwner: false,
        filter: (_, { size }) => fits(size),
      });
    }
  } catch (error) {
    throw error instanceof GigaError
      ? error
      : refusePackage(say("integrations.unsafeArchive", { cause: whyOf(error) }));
  }
  if (files > MAX_FILES || bytes > MAX_UNPACKED_BYTES) {
    throw refusePackage(say("integrations.unpacksTooLarge"));
  }
}
