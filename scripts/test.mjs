import { buildCommand, installAgents, installDependencies, runTool } from "./setup.mjs";

installDependencies();
installAgents();
buildCommand();
runTool("vitest", ["run", ...process.argv.slice(2)], { stdio: "inherit" });
