import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { vi } from "vitest";
import { createPortAllocator } from "../../../src/projects/workspace/ports.ts";
import type { World } from "../world.ts";
import { FORGE_PROGRAMS } from "./stand-in.ts";

const PASSWORD = "made-up-password";
const STATES = { passed: "success", failed: "failure", pending: "pending" };

export const soon = (look) => vi.waitFor(look, { timeout: 120_000, interval: 200 });

const freePort = createPortAllocator();

/** Starts a real server on loopback, in a folder of its own, and waits until `path` answers. */
async function startServer(path, prepare) {
  const home = mkdtempSync(join(tmpdir(), "giga-server-"));
  const url = `http://127.0.0.1:${await freePort()}`;
  const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, USER: "test" } };
  const [program, ...args] = prepare(home, new URL(url), options);
  const child = spawn(program, args, { ...options, stdio: "ignore" });
  async function stop() {
    if (child.kill("SIGKILL")) await once(child, "exit");
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  await soon(() => fetch(url + path)).catch((error) => stop().then(() => Promise.reject(error)));
  return { url, stop };
}

export async function startNtfy() {
  const server = await startServer("/v1/health", (home, { host }) => {
    writeFileSync(join(home, "server.yml"), "");
    return [FORGE_PROGRAMS.ntfy, "serve", "--config", join(home, "server.yml"), "--listen-http", host];
  });
  const topic = `${server.url}/night`;
  async function posts() {
    const lines = (await (await fetch(`${topic}/json?poll=1`)).text()).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }
  return { ...server, topic, posts };
}

const settingsOf = (home, { port, href }) => `WORK_PATH = ${home}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${href}
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
`;

/** A real Gitea. `author` and `reviewer` may write to each repository of `acme`, and `stranger` may only read. */
export async function startGitea() {
  const { gitea } = FORGE_PROGRAMS;
  const { url, stop } = await startServer("/api/v1/version", (home, address, options) => {
    const config = ["-c", join(home, "app.ini")];
    writeFileSync(config[1], settingsOf(home, address));
    execFileSync(gitea, ["migrate", ...config], options);
    const owner = ["--username", "acme", "--password", PASSWORD, "--email", "acme@example.com", "--admin"];
    execFileSync(gitea, ["admin", "user", "create", ...owner, "--must-change-password=false", ...config], options);
    return [gitea, "web", ...config];
  });
  const tokens = {};
  async function call(user, method, path, body) {
    const authorization = tokens[user] ? `token ${tokens[user]}` : `Basic ${btoa(`${user}:${PASSWORD}`)}`;
    const headers = { authorization, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1/${path}`, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }
  for (const username of ["acme", "author", "reviewer", "stranger"]) {
    const user = { username, password: PASSWORD, email: `${username}@example.com`, must_change_password: false };
    if (username !== "acme") await call("acme", "POST", "admin/users", user);
    tokens[username] = (
      await call(username, "POST", `users/${username}/tokens`, { name: "test", scopes: ["all"] })
    ).sha1;
  }

  let count = 0;
  async function createRepository({ name = `shop${++count}`, isEmpty = false } = {}) {
    await call("acme", "POST", "user/repos", { name, auto_init: !isEmpty, default_branch: "main" });
    const api = (user, method, path, body) => call(user, method, `repos/acme/${name}/${path}`, body);
    for (const user of ["author", "reviewer"])
      await api("acme", "PUT", `collaborators/${user}`, { permission: "write" });
    return {
      ...stageOn(api),
      api,
      path: `acme/${name}`,
      address: `${url}/acme/${name}.git`,
      config: { kind: "gitea", url },
      variable: "GITEA_TOKEN",
      folder: dirname(gitea),
      env: { GITEA_TOKEN: tokens.author },
    };
  }

  /** Pushes the world's repository there, protects `main`, and names the forge in the user's settings. */
  async function host(world: World, { settings = "", name = undefined } = {}) {
    const forge = await createRepository({ name, isEmpty: true });
    const { repo } = world;
    repo.git("remote", "add", "origin", forge.address);
    repo.git("config", "--global", `http.${url}.extraHeader`, `Authorization: token ${tokens.author}`);
    repo.git("push", "--quiet", "origin", "main");
    await forge.api("acme", "POST", "branch_protections", { rule_name: "main", enable_push: false });
    world.configure(
      `${settings}\n[[forges]]\nurl = "${url}"\nkind = "gitea"\ntoken_env = "GITEA_TOKEN"\npoll_seconds = 1\n`,
    );
    Object.assign(world.env, forge.env);
    return forge;
  }
  return { url, stop, createRepository, host };
}

/** What a test does there as CI or as a colleague. */
function stageOn(api) {
  const pull = (number) => api("reviewer", "GET", `pulls/${number}`);
  async function all(path) {
    const items = [];
    for (let page = 1; ; page++) {
      const some = await api("reviewer", "GET", `${path}&page=${page}`);
      if (some.length === 0) return items;
      items.push(...some);
    }
  }
  const labels = new Map();
  return {
    pull,
    pulls: async () => (await all("pulls?state=all")).sort((one, other) => one.number - other.number),
    talk: async (number) => (await api("reviewer", "GET", `issues/${number}/comments`)).map(({ body }) => body),
    textOf: pull,
    async pushBranch(branch) {
      const made = await api("author", "POST", `contents/${branch}.txt`, {
        new_branch: branch,
        content: btoa("one\ntwo\n"),
      });
      return made.commit.sha;
    },
    async addIssue(title, names, body = "") {
      for (const name of names.filter((one) => !labels.has(one))) {
        labels.set(name, (await api("acme", "POST", "labels", { name, color: "#000000" })).id);
      }
      await api("acme", "POST", "issues", { title, body, labels: names.map((name) => labels.get(name)) });
    },
    async report(number, context, status, description = "") {
      await api("reviewer", "POST", `statuses/${(await pull(number)).head.sha}`, {
        context,
        description,
        state: STATES[status],
      });
    },
    comment(number, user, body, { path, line } = {}) {
      if (!path) return api(user, "POST", `issues/${number}/comments`, { body });
      return api(user, "POST", `pulls/${number}/reviews`, {
        event: "COMMENT",
        comments: [{ path, body, new_position: line }],
      });
    },
    // It refuses while it is still looking for conflicts.
    merge: (number, style = "squash") => soon(() => api("reviewer", "POST", `pulls/${number}/merge`, { Do: style })),
    close: (number) => api("reviewer", "PATCH", `pulls/${number}`, { state: "closed" }),
  };
}
