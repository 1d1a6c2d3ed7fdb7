import {
  buildCommand,
  installAgents,
  installBrowser,
  installDependencies,
  installFromCondaForge,
  installSandbox,
  runTool,
} from "./setup.mjs";

installDependencies();
installAgents();
installSandbox();
await installBrowser();
process.env.TEMPORAL_CLI = installFromCondaForge("temporal", "temporalio-cli");
buildCommand();
runTool("tsx", ["bench/main.ts", ...process.argv.slice(2)], { stdio: "inherit" });
