import { buildCommand, installAgents, installBrowser, installDependencies, runTool } from "./setup.mjs";

installDependencies();
installAgents();
await installBrowser();
buildCommand();
runTool("tsx", ["tests/support/screenshot.ts"], { stdio: "inherit" });
