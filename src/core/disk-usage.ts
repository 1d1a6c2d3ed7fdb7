import { execFile } from "node:child_process";

/** Bytes on disk under a path. What cannot be read is left out. */
export function diskUsage(path: string): Promise<number> {
  return new Promise((resolve) => {
    execFile("du", ["-sk", "--", path], (_, output) => resolve((Number.parseInt(output, 10) || 0) * 1024));
  });
}
