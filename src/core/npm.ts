import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Environment } from "./environment.ts";
import { GigaError, messageOf } from "./errors.ts";
import { createRedactor, secretsIn } from "./redaction.ts";
import { truncate } from "./text.ts";

const TIMEOUT_MS = 10 * 60 * 1000;

/** Installs a package under `folder` without running its scripts, and gives the package's own folder. */
export async function installFromNpm(spec: string, folder: string, env: Environment): Promise<string> {
  const manifest = join(folder, "package.json");
  writeFileSync(manifest, "{}\n");
  const flags = ["--ignore-scripts", "--install-links", "--legacy-peer-deps", "--no-audit", "--no-fund", "--save"];
  await promisify(execFile)("npm", ["install", ...flags, "--prefix", folder, "--", spec], {
    cwd: folder,
    env,
    timeout: TIMEOUT_MS,
  }).catch((error: unknown) => {
    throw new GigaError("download_failed", {
      message: createRedactor(secretsIn(env)).text(
        `npm could not install ${spec}: ${truncate(messageOf(error).replace(/^Command failed.*\n/, ""), 600)}`,
      ),
      remedy: "Check the package's name, and that `npm` is on PATH and can reach its registry.",
    });
  });
  const [name = ""] = Object.keys(JSON.parse(readFileSync(manifest, "utf8")).dependencies ?? {});
  return join(folder, "node_modules", name);
}
