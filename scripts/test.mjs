import {
  buildCommand,
  installAgents,
  installBrowser,
  installDependencies,
  installFromCondaForge,
  installGh,
  installSandbox,
  installToolchains,
  runTool,
} from "./setup.mjs";

installDependencies();
installAgents();
installSandbox();
await installBrowser();
if (process.argv.includes("slow")) {
  installGh();
  process.env.TEMPORAL_CLI = installFromCondaForge("temporal", "temporalio-cli");
  process.env.FORGE_PROGRAMS = JSON.stringify({
    gitea: installFromCondaForge("gitea"),
    glab: installFromCondaForge("glab"),
    ntfy: installFromCondaForge("ntfy"),
  });
  process.env.TOOLCHAINS = JSON.stringify(installToolchains());
  process.env.SHELLS = JSON.stringify({
    zsh: installFromCondaForge("zsh"),
    fish: installFromCondaForge("fish"),
    pwsh: installFromCondaForge("pwsh", "powershell"),
  });
}
buildCommand();
runTool("vitest", ["run", ...process.argv.slice(2)], { stdio: "inherit" });
