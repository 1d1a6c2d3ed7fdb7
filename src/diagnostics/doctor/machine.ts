import { chmodSync, statSync } from "node:fs";
import { freeBytes } from "../../core/disk-reserve.ts";
import type { Environment } from "../../core/environment.ts";
import { repairQueue } from "../../core/errors.ts";
import { joined, say } from "../../core/messages/say.ts";
import { createGit } from "../../projects/api.ts";
import { fine, type Verdict } from "./findings.ts";

const MEGABYTE = 1_000_000;

export function checkVersion(name: string, found: string, needed: string): Verdict {
  return found.localeCompare(needed, "en", { numeric: true }) >= 0
    ? fine(found)
    : { level: "error", ...say("doctor.tooOld", { found, name, needed }) };
}

export async function checkGit(cwd: string, env: Environment): Promise<Verdict> {
  return checkVersion("git", /\d[\d.]*\d/.exec(await createGit(cwd, env).read(["--version"]))?.[0] ?? "0", "2.38");
}

export function checkDisk(folder: string): Verdict {
  const free = Math.floor(freeBytes(folder) / MEGABYTE);
  const message = say("doctor.freeSpace", { megabytes: free });
  return free >= 1000
    ? fine(message)
    : { level: free < 100 ? "error" : "warning", ...joined([message, say("doctor.freeSomeSpace")]) };
}

export function checkPrivacy(folder: string, fix: boolean): Verdict {
  if ((statSync(folder).mode & 0o077) === 0) return fine(folder);
  if (!fix) {
    return {
      level: "warning",
      ...say("doctor.folderIsOpen", { folder }),
    };
  }
  chmodSync(folder, 0o700);
  return fine(say("doctor.folderMadePrivate", { folder }));
}

export function checkPort(wanted: number, url: string): Verdict {
  if (wanted === 0 || url.endsWith(`:${wanted}`)) return fine(url);
  return {
    level: "warning",
    ...say("doctor.otherPort", { url, wanted }),
  };
}

export function checkIntegrity(damage: string | undefined, path: string): Verdict {
  return damage
    ? {
        level: "error",
        ...joined([say("system.fileDamaged", { path, detail: damage }), repairQueue()]),
      }
    : fine(say("doctor.intact"));
}
