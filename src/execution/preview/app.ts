import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { GigaError } from "../../core/errors.ts";
import { joined, say } from "../../core/messages/say.ts";
import { PROJECT_CONFIG_FILE } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ProcessDeps, Work } from "../context.ts";
import { causeOfFailure } from "../finalization/shell-failures.ts";
import { openWorkspaceProcesses, workspaceEnvironment } from "../processes/workspace.ts";
import { dialLoopback } from "../sandbox/inbound.ts";
import type { WorkspaceProcesses } from "../sandbox/models.ts";
import { runToEnd, shellCommand } from "../structured/commands.ts";

const LISTEN_SECONDS = 120;
const POLL_MS = 100;
const STREAM = "preview";

type Dial = () => Promise<Socket>;

export interface App {
  command: string;
  port: number;
  /** The app answers at this from now on. */
  onListening(dial: Dial): void;
  /** Its sandbox is about to be replaced. Resolve once this start of the app has ended. */
  onEvicted(): Promise<void>;
}

const answers = (dial: Dial): Promise<boolean> =>
  dial().then(
    (socket) => Boolean(socket.destroy()),
    () => false,
  );

async function placeFor(deps: ProcessDeps, work: Work, session: Session, app: App): Promise<WorkspaceProcesses> {
  const isTaken = work.settings.permissions !== "sandbox" && (await answers(() => dialLoopback(app.port)));
  if (!isTaken) return openWorkspaceProcesses(deps, work, session, { guest: app });
  throw new GigaError("conflict", say("commands.previewPortTaken", { port: app.port }));
}

async function whenListening(dial: Dial, port: number, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + LISTEN_SECONDS * 1000;
  while (!(await answers(dial))) {
    await sleep(POLL_MS, undefined, { signal });
    if (performance.now() < deadline) continue;
    throw new GigaError(
      "timed_out",
      say("commands.previewNotListening", { seconds: LISTEN_SECONDS, port, file: PROJECT_CONFIG_FILE }),
    );
  }
}

/** Runs the preview command until the work's signal aborts. An app that ends by itself has failed. */
export async function runApp(deps: ProcessDeps, work: Work, known: Session, app: App): Promise<never> {
  const session = { ...known, workspace: { ...known.workspace, port: app.port } };
  const place = await placeFor(deps, work, session, app);
  const ended = new AbortController();
  const signal = AbortSignal.any([work.signal, ended.signal]);
  try {
    signal.throwIfAborted();
    // BROWSER keeps a development server from opening a window of its own.
    const env = { ...workspaceEnvironment(work.env, session), BROWSER: "none" };
    const child = place.spawn(shellCommand(app.command), { cwd: session.workspace.path, env });
    whenListening(place.dial, app.port, signal).then(
      () => signal.aborted || app.onListening(place.dial),
      (error) => ended.abort(error),
    );
    const onOutput = (text: string): void => work.recorder.piece("tool.output", STREAM, text);
    // Some servers take the end of their input for a request to stop.
    const { exitCode, tail } = await runToEnd(child, { onOutput, keepsInputOpen: true }, signal);
    place.explain(`${app.command}\n${tail}`);
    const cause = causeOfFailure(work.recorder.redact(tail), exitCode);
    const exited = say("commands.previewExited", { exitCode });
    throw new GigaError("command_failed", joined([exited, cause ?? say("commands.seePreviewLog")]));
  } finally {
    ended.abort();
    work.recorder.endStream("tool.output", STREAM);
    await place.close();
  }
}
