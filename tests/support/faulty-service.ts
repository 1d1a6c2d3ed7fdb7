import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createClient } from "../../src/cli/client.ts";
import { GIGA, type World } from "./world.ts";

export interface Fault {
  /** SIGKILL after this many writes. */
  crashAt?: number;
  /** With its process group, which it must lead. */
  wholeTree?: boolean;
  wallShift?: number;
  elapsedShift?: number;
}

/** Runs the built service in the foreground, with faults.cjs in it. Gives nothing if it dies while starting. */
export async function startFaultyService(
  world: World,
  { fault, wrapper = [] }: { fault?: Fault; wrapper?: string[] } = {},
) {
  const file = join(world.root, "fault.json");
  const [program = "", ...args] = [
    ...wrapper,
    process.execPath,
    "--require",
    join(import.meta.dirname, "faults.cjs"),
    GIGA,
    "service",
    "run",
  ];
  const env = { ...world.env, FAULT_FILE: file, FAULT: fault ? JSON.stringify(fault) : "" };
  const child = spawn(program, args, { cwd: world.root, env, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const exited = once(child, "exit");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const nextLine = async (): Promise<string | undefined> => (await lines.next()).value;

  if (fault) await nextLine();
  const url = await nextLine();
  if (!url) return void (await exited);
  return {
    ...createClient({ url, token: readFileSync(join(world.data, "token"), "utf8").trim() }),
    child,
    exited,
    log: () => log,
    /** Returns how many write boundaries were passed since the last order. */
    async order(next: Fault) {
      writeFileSync(file, JSON.stringify(next));
      child.kill("SIGUSR2");
      return Number((await nextLine())?.split(" ")[1]);
    },
  };
}

export type FaultyService = NonNullable<Awaited<ReturnType<typeof startFaultyService>>>;

export async function kill({ child, exited }: FaultyService, wholeTree: boolean): Promise<void> {
  const pid = child.pid ?? 0;
  if (child.exitCode === null && child.signalCode === null) process.kill(wholeTree ? -pid : pid, "SIGKILL");
  await exited;
}
