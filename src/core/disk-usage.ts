import { execFile } from "node:child_process";
import { existsSync } from "node:fs";

function usageOf(path: string): Promise<number> {
  return new Promise((resolve) => {
    execFile("du", ["-sk", "--", path], (_, output) => resolve((Number.parseInt(output, 10) || 0) * 1024));
  });
}

/** Bytes on disk under these paths. What cannot be read is left out. */
export async function diskUsage(...paths: string[]): Promise<number> {
  return (await Promise.all(paths.filter(existsSync).map(usageOf))).reduce((sum, bytes) => sum + bytes, 0);
}
