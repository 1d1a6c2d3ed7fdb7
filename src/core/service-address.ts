import type { DataFolder } from "./data-folder.ts";
import { readTextIfPresent, writeAtomically } from "./files.ts";
import { isRecord, parseJson } from "./json-codec.ts";

export interface ServiceAddress {
  url: string;
  /** Null after a clean stop. The url stays, so that the next start can take the same port. */
  pid: number | null;
  version: string;
  /** A person stopped it, so a command that was following it must not start another. */
  wasStopped?: boolean;
}

// Checked by hand because every command reads it, and loading a schema library would double their start-up time.
export function readServiceAddress(folder: DataFolder): ServiceAddress | undefined {
  const saved = parseJson(readTextIfPresent(folder.serviceAddress) ?? "");
  if (!isRecord(saved) || typeof saved.url !== "string" || typeof saved.version !== "string") return undefined;
  const pid = typeof saved.pid === "number" ? saved.pid : null;
  return { url: saved.url, version: saved.version, pid, wasStopped: saved.wasStopped === true };
}

export function writeServiceAddress(folder: DataFolder, address: ServiceAddress): void {
  writeAtomically(folder.serviceAddress, `${JSON.stringify(address)}\n`);
}
