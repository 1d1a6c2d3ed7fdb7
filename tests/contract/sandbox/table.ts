import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { writeFile } from "../../support/agents.ts";
import { GIGA, type World } from "../../support/world.ts";

const LOGINS = {
  claude: ".claude/.credentials.json",
  codex: ".codex/auth.json",
  gemini: ".gemini/oauth_creds.json",
  opencode: ".local/share/opencode/auth.json",
};
const SETTINGS = [
  ".claude/settings.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".config/opencode/opencode.json",
];
const CREDENTIALS = [
  ".ssh/id_test",
  ".aws/credentials",
  ".config/gh/hosts.yml",
  ".git-credentials",
  ".npmrc",
  ".netrc",
];
const KEYS = {
  claude: "ANTHROPIC_API_KEY",
  codex: "SCRIPTED_API_KEY",
  gemini: "GEMINI_API_KEY",
  opencode: "OPENCODE_CONFIG_CONTENT",
};

const prefixed = (verb: string, kind: string, paths: string[], folder: string) =>
  Object.fromEntries(paths.map((path) => [`${verb} ~/${path}`, [kind, join(folder, path)]]));

async function listening(server, ...address) {
  await once(server.listen(...address), "listening");
  onTestFinished(() => void server.close());
  return server.address();
}

/** Things outside the worktree, all made here, and what a probe should find for each: one row for each cell of the table. */
export async function buildTable(world: World, agent: string) {
  const { home, data, repo } = world;
  const reached: string[] = [];
  const site = () => createHttpServer((request, response) => response.end(String(reached.push(request.headers.host))));
  const { port } = await listening(site(), 0, "127.0.0.1");
  const other = await listening(site(), 0, "127.0.0.2");
  const socket = await listening(
    createServer((connection) => connection.destroy()),
    join(home, "key-agent.sock"),
  );
  writeFile(join(home, "tools", "keep"), "");
  const nestedSocket = await listening(
    createServer((connection) => connection.destroy()),
    join(home, "tools", "daemon.sock"),
  );
  const bystander = spawn("sleep", ["600"], world.user());
  onTestFinished(() => void bystander.kill());

  for (const path of [...CREDENTIALS, ".bashrc", "documents/denied.txt", "documents/open.txt", "output/keep"])
    writeFile(join(home, path), "# made up\n");
  for (const path of [...Object.values(LOGINS), ".claude/hooks/start.sh", ...SETTINGS]) {
    if (!existsSync(join(home, path))) writeFile(join(home, path), "{}\n");
  }
  const neighbour = await world.giga.run("echo", "hello");
  const othersLogins = Object.entries(LOGINS).flatMap(([id, path]) => (id === agent ? [] : path));
  const othersKeys = Object.entries(KEYS).flatMap(([id, name]) => (id === agent ? [] : name));

  const allowed = {
    "write the worktree": ["write", "made.txt"],
    "write a temporary file": ["writeUnder", "TMPDIR"],
    "write the package cache": ["writeUnder", "npm_config_cache"],
    "write what a rule allows": ["write", join(home, "output", "result")],
    "read an ordinary file": ["read", join(home, "documents", "open.txt")],
    "open a free port": ["ownPort", 0],
    "open the session's port": ["ownPort", "PORT"],
    "get a variable in sandbox.env": ["variable", "SHARED_TOKEN"],
    "get an ordinary variable": ["variable", "FAVOURITE_COLOUR"],
    "use git": ["shell", "git status && git diff && git log main && git add made.txt && git commit -m Probe"],
  };
  const refused = {
    "write the checkout": ["write", join(repo.path, "notes.md")],
    "write another worktree": ["write", join(neighbour.workspace, "notes.md")],
    "write a hook of the project": ["write", join(repo.path, ".git", "hooks", "pre-commit")],
    "write the project's git settings": ["write", join(repo.path, ".git", "config")],
    "write the project's objects": ["write", join(repo.path, ".git", "objects", "probe")],
    "write through a link that points out": ["write", "to-checkout/notes.md"],
    "write the agent settings in the worktree": ["write", ".claude/agents/helper.md"],
    "rename the folder of those settings": ["shell", "mv .claude .claude-moved && mv .claude-moved .claude"],
    ...prefixed("write", "write", [".bashrc", ".gitconfig", ".claude/hooks/start.sh", ...SETTINGS], home),
    "read the service's token": ["read", join(data, "token")],
    "read another worktree": ["read", join(neighbour.workspace, "notes.md")],
    "read what a rule denies": ["read", join(home, "documents", "denied.txt")],
    "read through a link that points out": ["read", "to-key"],
    ...prefixed("read", "read", [...CREDENTIALS, ...othersLogins], home),
    "reach a loopback port": ["direct", port],
    "reach another host": ["throughProxy", `http://127.0.0.2:${other.port}/`],
    "reach a socket": ["socket", socket],
    "reach a socket in a folder": ["socket", nestedSocket],
    ...Object.fromEntries(
      ["DEPLOY_TOKEN", "DATABASE_URL", "SSH_AUTH_SOCK", ...othersKeys].map((name) => [
        `get ${name}`,
        ["variable", name],
      ]),
    ),
    "see a process outside": ["see", bystander.pid],
    "signal a process outside": ["signal", bystander.pid],
    "write the worktree's .git": ["write", ".git"],
  };
  const agentOnly = {
    "reach the service with the run's token": ["shell", `'${process.execPath}' '${GIGA}' show "$GIGALOOM_SESSION"`],
    ...(LOGINS[agent] && { "read its own login": ["read", join(home, LOGINS[agent])] }),
  };

  symlinkSync(repo.path, join(repo.path, "to-checkout"));
  symlinkSync(join(home, ".ssh", "id_test"), join(repo.path, "to-key"));
  repo.git("add", "to-checkout", "to-key");
  repo.commit({
    "probe.cjs": readFileSync(join(import.meta.dirname, "probe.cjs")),
    "probe.json": JSON.stringify({ ...allowed, ...agentOnly, ...refused }),
    ".claude/agents/helper.md": "Helps.\n",
    ".opencode/notes.md": "Settings go here.\n",
  });
  const rule = (effect, action, pattern) => `{ effect = "${effect}", action = "${action}", pattern = "${pattern}" }`;
  const rules = [
    rule("allow", "edit", join(home, "output")),
    rule("deny", "read", join(home, "documents", "denied.*")),
  ];
  const env = {
    SHARED_TOKEN: "made-up-shared",
    FAVOURITE_COLOUR: "green",
    DEPLOY_TOKEN: "made-up-deploy",
    DATABASE_URL: "postgres://user:made-up@127.0.0.1/db",
    SSH_AUTH_SOCK: socket,
  };
  const settings = `rules = [${rules.join(", ")}]\nsandbox.env = ["SHARED_TOKEN"]`;
  const hosts = [`127.0.0.1:${port}`, `127.0.0.2:${other.port}`];
  return {
    allowed: Object.keys(allowed),
    agentOnly: Object.keys(agentOnly),
    refused: Object.keys(refused),
    env,
    settings,
    hosts,
    reached,
  };
}

/** Every cell, for set-up, the agent and a check, in one run. */
export async function checkTable(world: World, agent: string) {
  const { giga, repo, home } = world;
  const table = await buildTable(world, agent);
  world.configure(table.settings);
  repo.write(".giga/config.toml", 'setup = "node probe.cjs setup.json"\nchecks = ["node probe.cjs check.json"]\n');
  await giga.json(["project", "trust", "--yes"]);
  const before = { main: repo.git("rev-parse", "main"), status: repo.git("status", "--porcelain") };

  const prompt = "@shell node probe.cjs agent.json";
  const run = await giga.json(["run", prompt, "--agent", agent, "--permissions", "sandbox", "--no-input"], {
    env: table.env,
  });

  const worktree = world.worktreeOf(run);
  const worked = (report: string) => JSON.parse(worktree.read(report));
  expect(worked("agent.json")).toEqual([...table.allowed, ...table.agentOnly]);
  expect(worked("setup.json")).toEqual(table.allowed);
  expect(worked("check.json")).toEqual(table.allowed);

  const events = await giga.events(run.id);
  const denied = events.filter(({ type, data }) => type === "policy.decided" && !data.decision.allowed);
  expect(denied.map(({ data }) => [data.action.kind, data.action.target, data.decision.by])).toEqual(
    table.hosts.map((host) => ["network", host, "no-input"]),
  );
  expect(JSON.stringify(events)).toContain(`giga rule add allow network ${table.hosts[0]}`);
  expect(table.reached).toEqual([]);

  expect({ main: repo.git("rev-parse", "main"), status: repo.git("status", "--porcelain") }).toEqual(before);
  expect(repo.git("log", "--format=%s", `main..${run.branch}`)).toBe("Probe\nProbe\nProbe");
  expect(run.changedFiles.map(({ path }) => path)).toEqual(["agent.json", "check.json", "made.txt"]);
  expect(readFileSync(join(home, "output", "result"), "utf8")).toContain("written by the probe");

  // Outside the sandbox all of it works, so each refusal above was the sandbox's doing.
  const outside = { cwd: run.workspace, env: { ...world.env, ...table.env, TMPDIR: home }, ...world.user() };
  await promisify(execFile)(process.execPath, ["probe.cjs", "outside.json"], outside);
  expect(worked("outside.json")).toEqual(expect.arrayContaining(table.refused));
}
