import { chmodSync, existsSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { GigaError } from "./errors.ts";
import { readTextIfPresent, writeAtomically } from "./files.ts";
import { isRecord, parseJson } from "./json-codec.ts";
import { joined, type Message, say } from "./messages/say.ts";

/** Raise it whenever an earlier release would misread what is stored, and add a frozen sample to tests/migrations. */
const FORMAT_VERSION = 2;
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
    reserve: join(root, "service.reserve"),
    runtime: join(root, "runtime.sqlite"),
    readModel: join(root, "read-model.sqlite"),
    sessions: join(root, "sessions"),
    spending: join(root, "spending"),
    worktrees: join(root, "worktrees"),
    trash: join(root, "trash"),
    spares: join(root, "spares.json"),
    demos: join(root, "demos"),
    backups: join(root, "backups"),
    attachments: join(root, "attachments"),
    memory: join(root, "memory"),
    initialized: join(root, "initialized.json"),
    receiptKey: join(root, "receipt-key.pem"),
    providers: join(root, "providers.json"),
    accounts: join(root, "accounts"),
    gatewayKey: join(root, "gateway-key"),
    evals: join(root, "evals"),
    mcp: join(root, "mcp.json"),
    skills: join(root, "skills"),
    mcpLogins: join(root, "mcp-logins"),
    catalogs: join(root, "catalogs.json"),
    installed: join(root, "installed.json"),
    packages: join(root, "packages"),
    undo: join(root, "undo"),
    plugins: join(root, "plugins"),
    conformance: join(root, "conformance.json"),
    terminals: join(root, "terminals.json"),
    workers: join(root, "workers.json"),
    mirrors: join(root, "mirrors"),
    signIns: join(root, "sign-ins.json"),
    sandboxes: join(root, "sandboxes"),
    cache: join(root, "cache"),
    scratch: join(root, "scratch"),
  };
}

export function locateDataFolder(env: NodeJS.ProcessEnv): DataFolder {
  return dataFolderAt(resolve(env.GIGALOOM_DATA_DIR || join(env.HOME || homedir(), ".gigaloom")));
}

const refusal = (why: Message): GigaError =>
  new GigaError("data_folder_refused", joined([why, say("system.chooseEmptyFolder")]));

/** Creates the folder or checks that it is ours. One that is refused is left untouched. */
export function claimDataFolder(folder: DataFolder): DataFolder {
  if (statSync(folder.root, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw refusal(say("system.dataFolderIsFile", { root: folder.root }));
  }
  mkdirSync(folder.root, { recursive: true, mode: 0o700 });
  // Listed before the marker is read: a racing command writes the marker before anything else.
  const foreign = readdirSync(folder.root).some((entry) => !HARMLESS_ENTRY.test(entry));
  if (existsSync(folder.format)) {
    checkFormat(folder);
  } else if (foreign) {
    throw refusal(say("system.dataFolderIsForeign", { root: folder.root }));
  } else {
    chmodSync(folder.root, 0o700);
    writeFormat(folder);
  }
  return dataFolderAt(realpathSync(folder.root));
}

function writeFormat(folder: DataFolder): void {
  writeAtomically(folder.format, `${JSON.stringify({ product: "gigaloom", version: FORMAT_VERSION })}\n`);
}

function readFormat(folder: DataFolder): number {
  const marker = parseJson(readTextIfPresent(folder.format) ?? "");
  if (isRecord(marker) && marker.product === "gigaloom" && typeof marker.version === "number") return marker.version;
  throw refusal(say("system.dataFolderUnmarked", { path: folder.format }));
}

function checkFormat(folder: DataFolder): void {
  const version = readFormat(folder);
  if (version <= FORMAT_VERSION) return;
  throw new GigaError(
    "data_folder_refused",
    say("system.dataFolderIsNewer", { root: folder.root, version, max: FORMAT_VERSION }),
  );
}

/**
 * Makes earlier releases refuse the folder. It comes before `runtime.sqlite` is migrated, so that none of them ever
 * opens a folder that is partly new. The caller holds the service lock.
 */
export function raiseFormat(folder: DataFolder): void {
  if (readFormat(folder) < FORMAT_VERSION) writeFormat(folder);
}
