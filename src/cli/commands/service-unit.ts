import { mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { Command } from "commander";
import { html } from "../../core/html.ts";
import { findExecutable } from "../../core/paths.ts";
import { refuseInsideRun } from "../connection.ts";
import type { Cli } from "../context.ts";

const LABEL = "dev.gigaloom.service";
/** One that is named for a version, or that fnm makes for a single shell. */
const CHANGING_FOLDER = /\d\.\d+\.\d|multishells/;

/** In a unit file, `%` starts a specifier, and in a command line `$` starts a variable. */
const unitWord = (word: string): string => JSON.stringify(word).replaceAll("%", "%%");

/** Homebrew and its like keep a program under its version, and link to it from a folder that an upgrade keeps. */
function lastingPath(program: string, name: string, env: Cli["env"]): string {
  const real = realpathSync(program);
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => !CHANGING_FOLDER.test(folder));
  const links = folders.flatMap((folder) => findExecutable(name, folder) ?? []);
  return links.find((link) => realpathSync(link) === real) ?? real;
}

function unitFor({ env, folder }: Cli): { path: string; content: string; enable: string; disable: string } {
  const home = env.HOME ?? homedir();
  const command = [
    lastingPath(process.execPath, "node", env),
    lastingPath(process.argv[1] ?? "", "giga", env),
    "service",
    "run",
    "--started",
    "installed",
  ];
  const variables = Object.entries({ GIGALOOM_DATA_DIR: folder.root, PATH: env.PATH ?? "" });
  if (process.platform === "darwin") {
    const path = join(home, "Library", "LaunchAgents", `${LABEL}.plist`);
    const content = html`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>${LABEL}</string>
<key>ProgramArguments</key><array>${command.map((word) => html`<string>${word}</string>`)}</array>
<key>EnvironmentVariables</key><dict>${variables.map(([name, value]) => html`<key>${name}</key><string>${value}</string>`)}</dict>
<key>RunAtLoad</key><true/>
<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
</dict></plist>
`.text;
    return { path, content, enable: `launchctl load -w "${path}"`, disable: `launchctl remove ${LABEL}` };
  }
  const content = `[Unit]
Description=GigaLoom

[Service]
ExecStart=${command.map((word) => unitWord(word).replaceAll("$", "$$$$")).join(" ")}
Environment=${variables.map(([name, value]) => unitWord(`${name}=${value}`)).join(" ")}
Restart=on-failure
KillMode=mixed

[Install]
WantedBy=default.target
`;
  const path = join(env.XDG_CONFIG_HOME ?? join(home, ".config"), "systemd", "user", "gigaloom.service");
  return {
    path,
    content,
    // Without lingering, a user's units start only at their login, and end with it.
    enable: "systemctl --user enable --now gigaloom && loginctl enable-linger",
    disable: "systemctl --user disable --now gigaloom",
  };
}

export function defineServiceUnit(group: Command, cli: Cli): void {
  group
    .command("install")
    .description("Write a systemd or launchd user unit, so that schedules fire after a reboot")
    .option("--undo", "remove it")
    .option("-y, --yes", "accepted for scripts; install never asks")
    .action(({ undo }: { undo?: boolean }) => {
      refuseInsideRun(cli.env);
      const unit = unitFor(cli);
      mkdirSync(dirname(unit.path), { recursive: true });
      if (undo) rmSync(unit.path, { force: true });
      else writeFileSync(unit.path, unit.content);
      cli.out.result(unit, ({ path, enable, disable }) =>
        undo ? `Removed ${path}. Stop it with: ${disable}` : `Wrote ${path}. Turn it on with: ${enable}`,
      );
    });
}
