import { addTasks, TEST_AGENT_FLAGS } from "../../tests/support/tasks.ts";
import { GIGA, type World, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Rows, timeCommand } from "../measure.ts";
import { ratio } from "../services.ts";

const TASKS = 20;

const SHELL_LOOP = `set -e; for task in $(seq ${TASKS}); do
  sleep 5; echo $task > file-$task; sleep 2
  git add --all; git commit --quiet --message "Task $task"
done`;

const timeGiga = ({ repo, env }: World, ...args: string[]) =>
  timeCommand([process.execPath, GIGA, ...args], { cwd: repo.path, env });

async function timeBacklog(world: World): Promise<number> {
  const numbers = Array.from({ length: TASKS }, (_, index) => index + 1);
  await addTasks(world, Object.fromEntries(numbers.map((task) => [task, `sleep 5; echo ${task} > file-${task}`])));
  const time = await timeGiga(world, "task", "start", ...TEST_AGENT_FLAGS, "--parallel", "10", "--check", "sleep 2");
  if (world.repo.git("rev-list", "--count", "main..giga/next") !== `${TASKS}`) throw new Error("Not all are staged.");
  return time;
}

/** Chains of ten. The first of every other chain is dropped, so that the report has much to say. */
async function fillBacklog({ giga, repo, env }: World, count: number): Promise<void> {
  const items = Array.from({ length: count }, (_, index) => {
    return `- [ ] Change number ${index} (id: t${index})${index % 10 ? ` (after: t${index - 1})` : ""}`;
  });
  await giga.json(["task", "import", "-"], { input: items.join("\n") });
  const { call } = await giga.api();
  for (let index = 0; index < count; index += 20) {
    await call("POST /api/tasks/{id}/drop", { id: `t${index}`, body: { cwd: repo.path, env } });
  }
}

const timeReading = (count: number) =>
  withWorld(async (world) => {
    await fillBacklog(world, count);
    return interleaved(9, {
      list: () => timeGiga(world, "task", "list"),
      report: () => timeGiga(world, "task", "report"),
    });
  });

export const rows: Rows = {
  async tasks() {
    const ours = await withWorld(timeBacklog);
    const loop = await withWorld(({ repo, env }) => timeCommand(["sh", "-c", SHELL_LOOP], { cwd: repo.path, env }));
    return [ratio("20 tasks of a 5 s agent, with a 2 s check", "ms", ours, ["a shell loop", loop], 1 / 5)];
  },
  async "tasks-list"() {
    const few = await timeReading(200);
    const many = await timeReading(2000);
    return (["list", "report"] as const).map((name) =>
      ratio(`task ${name} at 2,000 tasks`, "ms", many[name], ["at 200", few[name]], 10),
    );
  },
};
