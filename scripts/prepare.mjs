// What npm runs before it packs this package, or installs it from a folder or a git URL.
import { existsSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeNotices } from "./notices.mjs";
import { buildCommand, buildTypes, installDependencies, root, run } from "./setup.mjs";

/**
 * For `npm install --global GIT_URL`, npm prepares a temporary clone with --global too. That links the clone in the place
 * of the half-made install, and npm then deletes the clone. So the link is replaced with a copy.
 */
function mendGlobalInstall({ npm_config_global, npm_config_global_prefix: prefix = "", _PACOTE_NO_PREPARE_: isInner }) {
  const installed = join(prefix, "lib", "node_modules", "gigaloom");
  if (!npm_config_global || isInner || !root.includes("git-clone")) return;
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(root)) return;
  rmSync(installed);
  run("npm", [
    "install",
    "--global",
    "--install-links",
    "--ignore-scripts",
    "--force",
    "--no-audit",
    "--no-fund",
    root,
  ]);
}

// Such a clone has no build tools either.
if (!existsSync(join(root, "node_modules", ".bin", "tsdown"))) installDependencies();
buildCommand();
buildTypes();
writeNotices();
mendGlobalInstall(process.env);
