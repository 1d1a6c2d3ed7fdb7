import { GIGA, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Rows, timeCommand } from "../measure.ts";
import { ratio } from "../services.ts";

// A shell starts in a millisecond, so eight of these measure GigaLoom and not eight runtimes starting on two cores.
const ONE_SECOND_AGENT = `read -r _; echo '{"id":1,"result":{"protocolVersion":1}}'
read -r _; echo '{"id":2,"result":{"sessionId":"s"}}'
read -r _; sleep 1; echo done > result.txt; echo '{"id":3,"result":{"stopReason":"end_turn"}}'; cat`;

const arena = () =>
  withWorld(async ({ giga, repo, env }) => {
    await giga.json(["harness", "add", "slow", "--", "/bin/sh", "-c", ONE_SECOND_AGENT]);
    const time =
      (...args: string[]) =>
      () =>
        timeCommand([process.execPath, GIGA, ...args, "--json"], { cwd: repo.path, env });
    const { eight, one } = await interleaved(5, {
      eight: time("arena", "run", "go", ...Array(8).fill(["--agent", "slow"]).flat()),
      one: time("run", "go", "--agent", "slow"),
    });
    return [ratio("an arena of 8 one-second agents, with worktrees", "ms", eight, ["one such run", one], 2)];
  });

const evaluate = (runs: number) =>
  withWorld(async (world) => {
    world.repo.write(
      ".giga/evals/e.yaml",
      `agents: [echo]\nrepetitions: ${runs}\ncases: [{ id: a, prompt: hi, graders: [{ contains: hi }] }]`,
    );
    await world.giga.run("echo", "warm up");
    return timeCommand([process.execPath, GIGA, "eval", "run", "e", "--json"], {
      cwd: world.repo.path,
      env: world.env,
    });
  });

export const rows: Rows = {
  arena,
  eval: async () => [ratio("an eval of 1,000 echo runs", "ms", await evaluate(1000), ["100", await evaluate(100)], 12)],
};
