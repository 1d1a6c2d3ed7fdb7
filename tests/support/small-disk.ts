import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";

/**
 * Puts a folder on a disk of this size, which only a command behind `wrapper` can see.
 * It lasts until `remove`, so it outlives a service that is killed.
 */
export async function onSmallDisk(folder: string, megabytes: number, accessTimes = "relatime") {
  mkdirSync(folder, { recursive: true });
  const options = `size=${megabytes}m,mode=700,${accessTimes}`;
  const script = `cd "$0" && mount -t tmpfs -o ${options} none "$0" && cp -a . "$0" && echo && cat`;
  const holder = spawn("unshare", ["--map-root-user", "--mount", "sh", "-c", script, folder]);
  const failed = once(holder, "exit").then(() => Promise.reject(new Error("The small disk could not be made.")));
  await Promise.race([once(holder.stdout, "data"), failed]);
  return {
    wrapper: ["nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"],
    /** Where the test finds a path that is on that disk. */
    pathTo: (path: string) => `/proc/${holder.pid}/root${path}`,
    remove: () => void holder.stdin.end(),
  };
}
