import { buildCommand, installAgents, installDependencies, runTool } from "./setup.mjs";

installDependencies();
installAgents();
buildCommand();
runTool("tsx", ["bench/main.ts", ...process.argv.slice(2)], { stdio: "inherit" });
