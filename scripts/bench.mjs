import { buildCommand, installAgents, installBrowser, installDependencies, runTool } from "./setup.mjs";

installDependencies();
installAgents();
await installBrowser();
buildCommand();
runTool("tsx", ["bench/main.ts", ...process.argv.slice(2)], { stdio: "inherit" });
