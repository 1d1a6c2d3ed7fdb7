import { GIGA, type World, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Measurement, type Rows, timeCommand } from "../measure.ts";
import { descendantsOf, residentMegabytes } from "../processes.ts";
import { ratio } from "../services.ts";

const SESSIONS = 4;

function timeRun({ repo, env }: World, ...flags: string[]): Promise<number> {
  const command = [process.execPath, GIGA, "run", "say ok", "--agent", "claude", "--json", ...flags];
  return timeCommand(command, { cwd: repo.path, env });
}

const firstTurn = () =>
  withWorld(async (world) => {
    const { sandbox, full } = await interleaved(11, {
      sandbox: () => timeRun(world, "--permissions", "sandbox"),
      full: () => timeRun(world, "--permissions", "full"),
    });
    return ratio("first turn of Claude Code under sandbox", "ms", sandbox, ["under full", full], 1.3);
  });

const followUp = () =>
  withWorld(async (world) => {
    const confined = await world.giga.run("claude", "say ok", "--permissions", "sandbox");
    const free = await world.giga.run("claude", "say ok", "--permissions", "full");
    const { sandbox, full } = await interleaved(31, {
      sandbox: () => timeRun(world, "--session", confined.sessionId),
      full: () => timeRun(world, "--session", free.sessionId),
    });
    return ratio("follow-up under sandbox", "ms", sandbox, ["under full", full], 1.1);
  });

/** Of the service and all that it started, with several warm agents. The test agent's own memory varies least. */
const megabytesUnder = (profile: string) =>
  withWorld(async ({ giga }) => {
    for (let started = 0; started < SESSIONS; started++) await giga.run("test", "@say hello", "--permissions", profile);
    const { pid } = await giga.api();
    return residentMegabytes([pid, ...(await descendantsOf(pid))]);
  });

async function memory(): Promise<Measurement> {
  const added = ((await megabytesUnder("sandbox")) - (await megabytesUnder("full"))) / SESSIONS;
  return { label: "memory that the sandbox adds to a session", value: added, unit: "MB", target: { atMost: 60 } };
}

export const rows: Rows = { sandbox: async () => [await firstTurn(), await followUp(), await memory()] };
