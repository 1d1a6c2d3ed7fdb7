import { dirname, isAbsolute, join } from "node:path/posix";
import { type Finding, findingOf } from "../../../contracts/findings.ts";
import { say } from "../../../core/messages/say.ts";
import { MAX_FILE_BYTES, type ReadFile } from "./change.ts";

const LINK_MODE = "120000";

function leadsOut(path: string, target: string): boolean {
  return isAbsolute(target) || /^(\.\.|\.git)(\/|$)/.test(join(dirname(path), target));
}

export function strayFilesAmong(files: readonly ReadFile[]): Finding[] {
  return files.flatMap(({ path, mode, added, bytes, previousBytes }) => {
    if (bytes > MAX_FILE_BYTES && previousBytes <= MAX_FILE_BYTES) {
      const megabytes = Math.round(bytes / 1e5) / 10;
      return findingOf("stray-file", say("findings.largeFile", { megabytes }), { path });
    }
    const target = mode === LINK_MODE ? added[0]?.text : undefined;
    return target && leadsOut(path, target)
      ? findingOf("stray-file", say("findings.linkOut", { target }), { path })
      : [];
  });
}
