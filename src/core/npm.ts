import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Environment } from "./environment.ts";
import { GigaError, messageOf } from "./errors.ts";
import { say } from "./messages/say.ts";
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
    const redactor = createRedactor(secretsIn(env));
    const output = redactor.text(messageOf(error).replace(/^Command failed.*\n/, ""));
    const failed = say("system.npmFailed", { spec, output: truncate(output, 600) });
    throw new GigaError("download_failed", redactor.value(failed));
  });
  const [name = ""] = Object.keys(JSON.parse(readFileSync(manifest, "utf8")).dependencies ?? {});
  return join(folder, "node_modules", name);
}
