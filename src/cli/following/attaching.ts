import { WebSocket } from "ws";
import { EXIT, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { readServiceAddress } from "../../core/service-address.ts";
import { countOf } from "../../core/text.ts";
import type { Cli } from "../context.ts";
import { oneLine } from "../terminal/text.ts";

const DETACH_KEY = "\x1d";
// Leaves the alternate screen, shows the cursor, and turns off what a full-screen program may have turned on.
const RESET = "\x1b[?1049l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?1006l\x1b[?2004l\x1b[<u\x1b[0m";

export const terminalSize = (): { cols: number; rows: number } => ({
  cols: Math.max(2, process.stdout.columns || 80),
  rows: Math.max(2, process.stdout.rows || 24),
});

async function relay(url: string): Promise<"detached" | "ended" | "cut"> {
  const { stdin, stdout } = process;
  const socket = new WebSocket(url).on("error", () => {});
  let detached = false;
  const resize = (): void => socket.send(JSON.stringify(terminalSize()));
  function type(keys: string): void {
    const [input, rest] = keys.split(DETACH_KEY);
    if (input) socket.send(JSON.stringify({ input }));
    detached ||= rest !== undefined;
    if (detached) socket.close();
  }
  socket.on("message", (output: Buffer) => stdout.write(output));
  socket.on("open", () => {
    resize();
    stdout.on("resize", resize);
    stdin.setRawMode?.(true);
    stdin.setEncoding("utf8").on("data", type).resume();
  });
  const code = await new Promise((resolve) => socket.on("close", resolve));
  stdout.off("resize", resize);
  stdin.off("data", type).pause().setRawMode?.(false);
  if (stdout.isTTY) stdout.write(RESET);
  if (detached) return "detached";
  return code === 1000 ? "ended" : "cut";
}

/** Joins this terminal to one in the service, until that ends or the user presses Ctrl-]. */
export async function attach(cli: Cli, typed: string): Promise<void> {
  const { id, path } = await cli.call("POST /api/terminals/{id}/tickets", { id: typed });
  cli.out.note(cli.out.stderr.paint.dim(`Attached to ${id}. Ctrl-] detaches.`));
  const outcome = await relay(`${readServiceAddress(cli.folder)?.url}${path}`);
  if (outcome === "cut") {
    throw new GigaError("interrupted", say("cli.terminalCut"));
  }
  if (outcome === "detached") return cli.out.note(`\nDetached. It goes on: giga terminal attach ${id}`);
  const ended = (await cli.call("GET /api/terminals").catch(() => undefined))?.items.find(
    (terminal) => terminal.id === id,
  );
  if (ended?.agent) {
    cli.out.note(oneLine(ended.problem ?? `${countOf(ended.pickedUp, "turn")} from there joined ${ended.sessionId}.`));
  }
  process.exitCode = ended?.exitCode ?? EXIT.stopped;
}
