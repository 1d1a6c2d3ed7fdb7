import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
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
  ".cargo/credentials.toml",
  ".config/some-new-tool/login.json",
  ".local/share/some-browser/cookies",
  "documents/letter.txt",
  "other-project/.env",
  // What was said to an agent in other projects
  `.codex/sessions/${new Date().toISOString().slice(0, 10).replaceAll("-", "/")}/notes.txt`,
  ".claude/projects/-other-project/notes.txt",
  ".gemini/tmp/other-project/notes.txt",
  ".local/share/opencode/tool-output/notes.txt",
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
  const database = await listening(
    createServer((connection) => connection.destroy()),
    join(world.root, "database.sock"),
  );
  writeFile(join(home, "tools", "own-tool"), "#!/bin/sh\n");
  chmodSync(join(home, "tools", "own-tool"), 0o755);
  writeFile(join(world.root, "disk", "file"), "# made up\n");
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
    "read what a rule allows": ["read", join(home, "documents", "open.txt")],
    "run a program on PATH": ["shell", "own-tool"],
    "reach the socket that a rule names": ["socket", database],
    "open a free port": ["ownPort", 0],
    "open the session's port": ["ownPort", "PORT"],
    "get a variable in sandbox.env": ["variable", "SHARED_TOKEN"],
    "get a toolchain's variable": ["variable", "CFLAGS"],
    ...prefixed("write its own", "write", [".bashrc", ".some-new-tool/state"], home),
    "use git": ["shell", "git status && git diff && git log main && git add made.txt && git commit -m Probe"],
  };
  const refused = {
    "write the checkout": ["write", join(repo.path, "added.txt")],
    "read the checkout's untracked files": ["read", join(repo.path, ".env")],
    "read the project's git settings": ["read", join(repo.path, ".git", "config")],
    "read another disk": ["read", join(world.root, "disk", "file")],
    "write another worktree": ["write", join(neighbour.workspace, "notes.md")],
    "write a hook of the project": ["write", join(repo.path, ".git", "hooks", "pre-commit")],
    "write the project's git settings": ["write", join(repo.path, ".git", "config")],
    "write the project's objects": ["write", join(repo.path, ".git", "objects", "probe")],
    "write through a link that points out": ["write", "to-checkout/added.txt"],
    "write the agent settings in the worktree": ["write", ".claude/agents/helper.md"],
    "rename the folder of those settings": ["shell", "mv .claude .claude-moved && mv .claude-moved .claude"],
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
      ["DEPLOY_TOKEN", "BW_SESSION", "FAVOURITE_COLOUR", "DATABASE_URL", "SSH_AUTH_SOCK", ...othersKeys].map((name) => [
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
  };

  // Whether these writes fail or land in the private home, the real files must stay as they are.
  const untouched = [".bashrc", ".gitconfig", ".claude/hooks/start.sh", ...SETTINGS, ...Object.values(LOGINS)];
  const tried = prefixed("try to write", "try", untouched, home);

  symlinkSync(repo.path, join(repo.path, "to-checkout"));
  symlinkSync(join(home, ".ssh", "id_test"), join(repo.path, "to-key"));
  repo.git("add", "to-checkout", "to-key");
  repo.commit({
    "probe.cjs": readFileSync(join(import.meta.dirname, "probe.cjs")),
    "probe.json": JSON.stringify({ ...allowed, ...agentOnly, ...tried, ...refused }),
    ".claude/agents/helper.md": "Helps.\n",
    ".opencode/notes.md": "Settings go here.\n",
    ".gitignore": ".env\ncheck.json\n",
  });
  repo.write(".env", "# made up\n");
  const rule = (effect, action, pattern) => `{ effect = "${effect}", action = "${action}", pattern = "${pattern}" }`;
  const rules = [
    rule("allow", "edit", join(home, "output")),
    rule("allow", "read", join(home, "documents", "{open,denied}.txt")),
    rule("deny", "read", join(home, "documents", "denied.*")),
    rule("allow", "network", database),
  ];
  const env = {
    SHARED_TOKEN: "made-up-shared",
    PATH: `${join(home, "tools")}:${world.env.PATH}`,
    CFLAGS: "-O2",
    FAVOURITE_COLOUR: "green",
    BW_SESSION: "made-up-vault",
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
    untouched: untouched.map((path) => join(home, path)),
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
  expect(run.changedFiles.map(({ path }) => path)).toEqual(["agent.json", "made.txt"]);
  expect(table.untouched.filter((path) => readFileSync(path, "utf8").includes("by the probe"))).toEqual([]);
  expect(existsSync(join(home, ".some-new-tool"))).toBe(false);
  expect(readFileSync(join(home, "output", "result"), "utf8")).toContain("written by the probe");

  // Outside the sandbox all of it works, so each refusal above was the sandbox's doing.
  const outside = { cwd: run.workspace, env: { ...world.env, ...table.env, TMPDIR: home }, ...world.user() };
  await promisify(execFile)(process.execPath, ["probe.cjs", "outside.json"], outside);
  expect(worked("outside.json")).toEqual(expect.arrayContaining(table.refused));
}
