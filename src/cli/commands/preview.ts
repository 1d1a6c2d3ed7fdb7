import { setTimeout as sleep } from "node:timers/promises";
import { errorFromBody, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Preview } from "../../execution/api.ts";
import type { Cli } from "../context.ts";
import { examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { targetOf } from "../targets.ts";
import { plain } from "../terminal/text.ts";

const POLL_MS = 150;

/** Gives each look at the preview, having printed what its log has gained. It throws when the preview fails. */
function createWatcher(cli: Cli, id: string, isQuiet: boolean): () => Promise<Preview> {
  let printed = 0;
  return async () => {
    await sleep(POLL_MS);
    const preview = await cli.call("GET /api/sessions/{id}/preview", { id });
    const { log, logLength, error } = preview;
    if (logLength > printed && (!isQuiet || error)) {
      cli.out.stderr.write(plain(log.slice(printed - logLength)));
      printed = logLength;
    }
    if (error) throw errorFromBody(error);
    return preview;
  };
}

async function startPreview(cli: Cli, id: string, detach: boolean): Promise<void> {
  const before = await cli.call("GET /api/sessions/{id}/preview", { id });
  // Ctrl-C ends only what this command has started.
  const isOurs = before.status === "stopped" || before.status === "failed";
  const started = cli.call("POST /api/sessions/{id}/preview", { id, body: { env: cli.runEnvironment() } });
  const stop = () => started.then(() => cli.call("DELETE /api/sessions/{id}/preview", { id })).catch(() => {});
  if (isOurs) process.once("SIGINT", stop);

  const look = createWatcher(cli, id, detach || cli.out.json);
  let preview = await started;
  while (preview.status === "starting") preview = await look();
  if (preview.status === "stopped") {
    throw new GigaError("canceled", say("cli.previewStopped"));
  }
  cli.out.result(preview, ({ url }) => url ?? "");
  if (detach) return;
  cli.out.aside(isOurs ? "Ctrl-C stops it." : "It was already running, and Ctrl-C leaves it so.");
  while (preview.status !== "stopped") preview = await look();
}

export const definePreview: Define = (command, cli) => {
  command
    .argument("[id]", ID_HELP)
    .option("--detach", "print the address once the app answers, and leave it running")
    .option("--stop", "stop the session's preview");
  examples(command, "giga preview", "giga preview ses_4f --detach", "giga preview ses_4f --stop").action(
    async (typed: string | undefined, { detach = false, stop }: { detach?: boolean; stop?: boolean }) => {
      if (detach && stop) {
        throw new GigaError("invalid_input", say("cli.detachOrStop"));
      }
      const id = await targetOf(cli, typed, "changed");
      if (!stop) return startPreview(cli, id, detach);
      cli.out.result(await cli.call("DELETE /api/sessions/{id}/preview", { id }), () => "The preview is stopped.");
    },
  );
};
