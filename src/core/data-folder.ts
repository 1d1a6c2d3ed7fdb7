import { chmodSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { GigaError } from "./errors.ts";
import { readTextIfPresent, writeAtomically } from "./files.ts";
import { isRecord, parseJson } from "./json-codec.ts";

const FORMAT_VERSION = 1;
// A user may write the settings before the first start, and a racing command may be staging the marker.
const HARMLESS_ENTRY = /^(config\.toml|format\.json.*|\.DS_Store|lost\+found)$/;

export type DataFolder = ReturnType<typeof dataFolderAt>;

export function dataFolderAt(root: string) {
  return {
    root,
    format: join(root, "format.json"),
    config: join(root, "config.toml"),
    harnesses: join(root, "harnesses.json"),
    trust: join(root, "trust.json"),
    token: join(root, "token"),
    serviceAddress: join(root, "service.json"),
    serviceLock: join(root, "service.lock"),
    serviceLog: join(root, "service.log"),
    runtime: join(root, "runtime.sqlite"),
    readModel: join(root, "read-model.sqlite"),
    sessions: join(root, "sessions"),
    worktrees: join(root, "worktrees"),
    demos: join(root, "demos"),
    scratch: join(root, "scratch"),
  };
}

export function locateDataFolder(env: NodeJS.ProcessEnv): DataFolder {
  return dataFolderAt(resolve(env.GIGALOOM_DATA_DIR || join(env.HOME || homedir(), ".gigaloom")));
}

function refusal(message: string, remedy = "Point GIGALOOM_DATA_DIR at an empty folder."): GigaError {
  return new GigaError("data_folder_refused", { message, remedy });
}

/** Creates the folder or checks that it is ours. One that is refused is left untouched. */
export function claimDataFolder(folder: DataFolder): DataFolder {
  if (statSync(folder.root, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw refusal(`${folder.root} is a file, not a folder.`);
  }
  mkdirSync(folder.root, { recursive: true, mode: 0o700 });
  // Listed before the marker is read: a racing command writes the marker before anything else.
  const foreign = readdirSync(folder.root).some((entry) => !HARMLESS_ENTRY.test(entry));
  const marker = readTextIfPresent(folder.format);
  if (marker !== undefined) {
    checkFormat(folder, parseJson(marker));
  } else if (foreign) {
    throw refusal(`${folder.root} holds files that are not GigaLoom's.`);
  } else {
    chmodSync(folder.root, 0o700);
    writeAtomically(folder.format, `${JSON.stringify({ product: "gigaloom", version: FORMAT_VERSION })}\n`);
  }
  return dataFolderAt(realpathSync(folder.root));
}

function checkFormat(folder: DataFolder, marker: unknown): void {
  if (!isRecord(marker) || marker.product !== "gigaloom" || typeof marker.version !== "number") {
    throw refusal(`${folder.format} does not describe a GigaLoom data folder.`);
  }
  if (marker.version > FORMAT_VERSION) {
    throw refusal(
      `${folder.root} has format ${marker.version}, and this GigaLoom reads up to ${FORMAT_VERSION}.`,
      "Update GigaLoom, or point GIGALOOM_DATA_DIR at another folder.",
    );
  }
}
