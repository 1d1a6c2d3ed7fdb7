import { buildCommand, installAgents, installBrowser, installDependencies, installGh, runTool } from "./setup.mjs";

installDependencies();
installAgents();
await installBrowser();
if (process.argv.includes("slow")) installGh();
buildCommand();
runTool("vitest", ["run", ...process.argv.slice(2)], { stdio: "inherit" });
