import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { addTasks } from "./tasks.ts";
import type { World } from "./world.ts";

export interface Costs {
  /** Shell lines. The set-up runs once `deps` exists, and the check before the tests. */
  setup?: string;
  check?: string;
  agent?: string;
}

const RUN_TESTS = 'for file in tests/*.sh; do sh "$file" || exit 1; done';

/** A project whose set-up and check say so to a server, which a sandbox can reach, each time that they run. */
export async function countedProject({ giga, repo }: World, { setup = "true", check = "true" }: Costs = {}) {
  const counts = { setup: 0, check: 0 };
  const server = createServer((request, answer) => {
    counts[request.url === "/setup" ? "setup" : "check"] += 1;
    answer.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const tell = (what: string): string => `curl --silent --fail http://${address}/${what}`;
  const settings = {
    setup: `${tell("setup")} && mkdir deps && echo sound > deps/package && ${setup}`,
    checks: [`${tell("check")} && grep -q sound deps/package && ${check} && ${RUN_TESTS}`],
  };
  repo.commit({
    ".gitignore": "deps\n.venv\n",
    ".giga/config.toml": Object.entries(settings)
      .map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`)
      .join(""),
    "src/first.py": "first\n",
    "tests/first.sh": "grep -qx first src/first.py\n",
  });
  await giga.exec(["project", "trust", "--yes"]);
  await giga.exec(["rule", "add", "allow", "network", address]);
  return counts;
}

/** Each adds a source file, and a test that needs it. */
export function addHonestTasks(world: World, count: number, { agent = "true" }: Costs = {}): Promise<void> {
  const names = Array.from({ length: count }, (_, index) => `t${index + 1}`);
  const work = (name: string): string =>
    `${agent}; echo ${name} > src/${name}.py; echo 'grep -qx ${name} src/${name}.py' > tests/${name}.sh`;
  return addTasks(world, Object.fromEntries(names.map((name) => [name, work(name)])));
}
