import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { nextSpare } from "../../tests/support/spares.ts";
import { GIGA, type World, withWorld } from "../../tests/support/world.ts";
import { interleaved, median, type Rows, timeCommand } from "../measure.ts";
import { ratio } from "../services.ts";

const EDITED = "packages/part-1/module-1/file-1.ts";
const SETUP = "sleep 10";

/** 50,000 files, in 2,500 folders. */
async function growRepository({ repo }: World): Promise<void> {
  repo.git("config", "gc.auto", "0");
  for (let folder = 0; folder < 2500; folder++) {
    const path = join(repo.path, "packages", `part-${Math.floor(folder / 50)}`, `module-${folder % 50}`);
    mkdirSync(path, { recursive: true });
    for (let file = 0; file < 20; file++) {
      writeFileSync(join(path, `file-${file}.ts`), `export const value = "${folder} ${file}";\n`);
    }
  }
  // Git reads a file again at every look while it is as new as the index, which would slow the baseline.
  await sleep(1100);
  repo.git("add", "--all");
  repo.git("commit", "--quiet", "--message", "Grow");
  repo.git("repack", "-adq");
}

function timerIn({ repo, env }: World) {
  const time = (...command: string[]) => timeCommand(command, { cwd: repo.path, env });
  return { time, giga: (...args: string[]) => time(process.execPath, GIGA, ...args) };
}

const spare = () =>
  withWorld(async (world) => {
    const { giga, repo, root } = world;
    const { time } = timerIn(world);
    repo.commit({ ".giga/config.toml": `setup = "${SETUP}"\nspare_worktrees = 1\n` });
    await growRepository(world);
    await giga.exec(["project", "trust", "--yes"]);
    await giga.run("test", "@say ok");
    const samples = { ours: [] as number[], plain: [] as number[] };
    for (let round = 0; round < 3; round++) {
      const { path } = await nextSpare(world);
      const folder = join(root, `plain-${round}`);
      samples.plain.push(await time("sh", "-c", `git worktree add --quiet ${folder} && cd ${folder} && ${SETUP}`));
      const began = Date.now();
      const run = await giga.run("test", "@say ok");
      if (run.workspace !== path) throw new Error("The run did not take the spare.");
      const firstWord = await giga.nextEvent(run, ({ type }) => type === "message.delta");
      samples.ours.push(Date.parse(firstWord.time) - began);
    }
    const baseline: [string, number] = ["git worktree add, and the set-up", median(samples.plain)];
    return [ratio("prompt to the agent's first word, with a spare", "ms", median(samples.ours), baseline, 1 / 20)];
  });

/** The agent waits as it would for a model, and then edits one file. */
const followUp = (id: string, round: number) => [
  "run",
  `@sneak sleep 0.5; echo ${round} >> ${EDITED}`,
  "--session",
  id,
];

const largeRepository = () =>
  withWorld(async (world) => {
    const { time, giga } = timerIn(world);
    await growRepository(world);
    const run = await world.giga.run("test", `@sneak echo 0 >> ${EDITED}`);
    const id = run.sessionId;
    let round = 0;
    async function turn(): Promise<number> {
      const whole = await giga(...followUp(id, ++round));
      return whole - 500;
    }
    const times = await interleaved(9, {
      status: () => time("git", "status"),
      start: () => giga("ps", "--json"),
      "follow-up": turn,
      diff: () => giga("diff", id),
      apply: () => giga("apply", id, "--yes").finally(() => giga("apply", id, "--undo")),
    });

    const discards: number[] = [];
    for (let count = 0; count < 3; count++) {
      const { sessionId } = await world.giga.run("test", `@sneak echo 0 >> ${EDITED}`);
      await giga("diff", sessionId);
      discards.push(await giga("discard", sessionId, "--yes"));
      while (readdirSync(join(world.data, "trash")).length > 0) await sleep(100);
    }
    const { status, start, ...commands } = { ...times, discard: median(discards) };
    return Object.entries(commands).map(([name, ms]) =>
      ratio(`${name} on 50,000 files, beyond the command's start`, "ms", ms - start, ["git status", status], 3),
    );
  });

export const rows: Rows = { spare, "large-repository": largeRepository };
