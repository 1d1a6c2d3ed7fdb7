import { json } from "node:stream/consumers";
import { Option } from "commander";
import { claimDataFolder } from "../../core/data-folder.ts";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";
import { connect, findService, isInsideRun, type RunningService } from "../connection.ts";
import type { Cli } from "../context.ts";
import { type StartMode, stopService } from "../launcher.ts";
import { examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { plain } from "../terminal/text.ts";
import { defineServiceUnit } from "./service-unit.ts";

const LAST_WORDS_MS = 1000;
const LISTEN = ["--listen <host:port>", "also serve the team there, as [team] in config.toml says"] as const;

const NOT_RUNNING = "The service is not running. Any command starts it.";

function printStatus({ out }: Cli, service: RunningService | undefined, whenAbsent = NOT_RUNNING): void {
  const { url = null, pid = null, version = null } = service ?? {};
  out.result({ running: service !== undefined, url, pid, version }, () =>
    service ? `GigaLoom ${version} is running at ${url} (pid ${pid}).` : whenAbsent,
  );
}

/** `started` says that another command launched this one, and reads its one line of output. */
async function runInForeground(cli: Cli, { started, listen }: { started?: StartMode; listen?: string }): Promise<void> {
  const { runService } = await import("../../ui/api.ts");
  const served = await runService({
    folder: claimDataFolder(cli.folder),
    onDemand: started === "on-demand" || started === "shared",
    shareEnvironment: started !== "on-demand" && started !== "installed",
    listen,
    onReady: (url) => cli.out.result({ url }, () => url),
  }).finally(() => {
    // Nothing may keep a stopped service's process alive. One that failed first gets the time to say why.
    setTimeout(() => process.exit(), LAST_WORDS_MS).unref();
  });
  if (served) process.exit();
  if (started) return cli.out.result({ url: null }, String);
  throw new GigaError("conflict", say("cli.serviceHasFolder"));
}

/** What a standby runs when the service has died. It gives the environment that it kept on stdin. */
async function revive({ folder }: Cli, id: string): Promise<void> {
  const env = Object(await json(process.stdin));
  const { client } = await connect(folder, env);
  const { status } = await client.call("GET /api/automations/{id}/progress", { id, query: {} });
  // A person may have stopped it meanwhile.
  if (status !== "canceled") await client.call("POST /api/automations/{id}/resume", { id, body: { env } });
}

export const defineService: Define = (group, cli) => {
  const { folder, env } = cli;
  examples(
    group,
    "giga service status --json",
    'curl -H "Authorization: Bearer $(giga service token)" http://127.0.0.1:8091/api/sessions',
  );

  group
    .command("start")
    .description("Start the service and keep it up. Schedules and the Cockpit's runs get this terminal's variables")
    .option(...LISTEN)
    .action(async ({ listen }: { listen?: string }) => {
      const service = await connect(folder, env, "resident");
      await service.client.call("PUT /api/service/environment", { body: { env: cli.runEnvironment(), stayUp: true } });
      const team = listen && (await service.client.call("PUT /api/team/listener", { body: { address: listen } }));
      if (team) cli.out.note(`The team signs in at ${team.origin}. An operator can run any command on this machine.`);
      printStatus(cli, service);
    });
  group
    .command("stop")
    .description("Stop the service. Runs that do not finish in time end as interrupted, and keep their work")
    .option("--wait <seconds>", "how long runs in progress get to finish", wholeNumber, 10)
    .option("-y, --yes", "accepted for scripts; stop never asks")
    .action(async ({ wait }: { wait: number }) => {
      const service = isInsideRun(env) ? await connect(folder, env) : await findService(folder, env);
      if (service) await stopService(service, { graceSeconds: wait });
      printStatus(cli, undefined, service ? "Stopped the service." : NOT_RUNNING);
    });
  group
    .command("status")
    .description("Say whether the service is running, without starting it")
    .action(async () => printStatus(cli, await findService(folder, env)));
  group
    .command("token")
    .description("Print the API token")
    .action(async () => cli.out.result({ token: (await connect(folder, env)).token }, ({ token }) => token));
  defineServiceUnit(group, cli);
  group
    .command("logs")
    .description("Print the end of the service's own log")
    .option("-n, --lines <n>", "how many lines", wholeNumber, 200)
    .action(({ lines }: { lines: number }) => {
      const all = readTextIfPresent(folder.serviceLog)?.split("\n").slice(0, -1) ?? [];
      cli.out.result({ items: all.slice(Math.max(0, all.length - lines)), nextCursor: null }, ({ items }) =>
        plain(items.join("\n")),
      );
    });
  group
    .command("revive", { hidden: true })
    .description("Go on with an automation after a crash. GigaLoom runs this itself")
    .argument("<automation>")
    .action((id: string) => revive(cli, id));
  group
    .command("run")
    .description("Run the service in the foreground")
    .addOption(new Option("--started <mode>").choices(["on-demand", "shared", "resident", "installed"]).hideHelp())
    .option(...LISTEN)
    .action((flags: { started?: StartMode; listen?: string }) => runInForeground(cli, flags));
};
