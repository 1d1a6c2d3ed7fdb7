import { createRequire } from "node:module";
import { join } from "node:path";
import { buildCommand, installDependencies, root } from "./setup.mjs";

installDependencies();
buildCommand();

// npm moves to the package's folder; the command belongs where the user typed it.
process.chdir(process.env.INIT_CWD ?? process.cwd());
process.argv[1] = join(root, "dist", "giga.cjs");
if (process.argv.length === 2) process.argv.push("ui");
createRequire(import.meta.url)(process.argv[1]);
