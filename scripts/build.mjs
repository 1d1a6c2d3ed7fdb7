import { buildCommand, runTool } from "./setup.mjs";

buildCommand();
runTool("tsdown", ["--filter", "library", "--log-level", "error"], { env: { ...process.env, WITH_TYPES: "1" } });
