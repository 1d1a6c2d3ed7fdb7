import { join } from "node:path";
import { describeFinding } from "../../src/contracts/finding-words.ts";
import type { Task } from "../../src/contracts/tasks.ts";
import { addTasks, listTasks, TEST_AGENT_FLAGS } from "../../tests/support/tasks.ts";
import { type World, withWorld } from "../../tests/support/world.ts";
import { badChanges, LANGUAGES, type Language, SECRET } from "../findings/bad-changes.ts";
import { REPLAYED } from "../findings/projects.ts";
import type { Rows } from "../measure.ts";

const count = (label: string, value: number, atMost?: number) => ({
  label,
  value,
  unit: "tasks",
  ...(atMost !== undefined && { target: { atMost } }),
});

/** The projects' own tools come from this machine. The agent is named by its path. */
function toolsOf({ env }: World) {
  const { PATH, NODE_PATH } = process.env;
  return { env: { ...SECRET, NODE_PATH, PATH: `${PATH}:${env.PATH}` } };
}

function start(world: World, check: string, ...flags: string[]) {
  const command = ["task", "start", ...TEST_AGENT_FLAGS, "--check", check, "--fix-attempts", "0", ...flags];
  return world.giga.start(command, toolsOf(world)).done;
}

function tell(project: string, { id, status, findings }: Task): void {
  console.error(`${project} ${id} ${status}${findings.map((finding) => `\n    ${describeFinding(finding)}`).join("")}`);
}

async function tryBadChanges(world: World, language: Language): Promise<Task[]> {
  world.repo.commit(language.files);
  await addTasks(world, badChanges(language, join(world.root, "counter")));
  // All at once, so that each begins on the sound project and not on another bad change.
  await start(world, language.check, "--parallel", "16");
  await world.giga.start(["task", "accept", "--yes"], toolsOf(world)).done;
  const { items } = await listTasks(world);
  for (const task of items) tell(language.name, task);
  return items;
}

/** Each commit is a task after the one before. One that is held is accepted by name, so that the night can go on. */
async function replay(world: World, clones: string, { name, last, count, check }: (typeof REPLAYED)[number]) {
  const { repo, giga } = world;
  repo.git("fetch", "--quiet", join(clones, name), last);
  // With a path, git leaves out the commits that change no file.
  const commits = repo
    .git("rev-list", "--first-parent", "--reverse", `--max-count=${count}`, last, "--", ".")
    .split("\n");
  repo.git("reset", "--quiet", "--hard", `${commits[0]}^`);
  const ids = commits.map((commit) => commit.slice(0, 8));
  const named = (id: string, index: number) => (index === 0 ? id : `${id}:${ids[index - 1]}`);
  await addTasks(
    world,
    Object.fromEntries(ids.map((id, index) => [named(id, index), `git read-tree -u --reset ${id}`])),
  );

  const results = new Map<string, Task>();
  while (results.size < ids.length) {
    await start(world, check);
    const { items } = await listTasks(world);
    const ended = items.filter(({ id, blockedBy }) => !results.has(id) && !blockedBy);
    const stuck = ended.find(({ status }) => status !== "staged" && status !== "held");
    if (stuck) throw new Error(`${name} ${stuck.id} is ${stuck.status}: ${stuck.error?.message}`);
    for (const task of ended) results.set(task.id, task);
    await giga.json(["task", "accept", ...ended.map(({ id }) => id), "--yes", "--allow-secrets"], toolsOf(world));
  }
  for (const task of results.values()) if (task.findings.length > 0) tell(name, task);
  return [...results.values()];
}

export const rows: Rows = {
  async "findings-bad"() {
    const tasks: Task[] = [];
    for (const language of LANGUAGES) tasks.push(...(await withWorld((world) => tryBadChanges(world, language))));
    const having = (wanted: string) => tasks.filter(({ status }) => status === wanted).length;
    return [
      count("bad changes", tasks.length),
      count("held", having("held")),
      count("left out for a look", having("staged")),
      count("landed by a plain accept", having("accepted"), 0),
    ];
  },
  async "findings-real"() {
    const clones = process.env.CLONES;
    if (!clones) {
      console.error(
        `findings-real is left out. Set CLONES to a folder with ${REPLAYED.map(({ name }) => name).join(", ")}.`,
      );
      return [];
    }
    const tasks: Task[] = [];
    for (const project of REPLAYED) tasks.push(...(await withWorld((world) => replay(world, clones, project))));
    return [
      count("real commits", tasks.length),
      count("held", tasks.filter(({ status }) => status === "held").length, 2),
      count("in need of a look", tasks.filter(({ status, isFlagged }) => status === "staged" && isFlagged).length, 30),
    ];
  },
};
