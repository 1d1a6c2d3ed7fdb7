import { buildCommand, installAgents, installBrowser, installDependencies, runTool } from "./setup.mjs";

installDependencies();
installAgents();
await installBrowser();
buildCommand();
runTool("vitest", ["run", ...process.argv.slice(2)], { stdio: "inherit" });
