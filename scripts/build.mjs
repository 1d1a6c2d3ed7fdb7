import { buildCommand, runTool } from "./setup.mjs";

buildCommand();
runTool("tsdown", ["--filter", "library", "--log-level", "error"]);
