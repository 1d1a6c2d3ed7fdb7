import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { REAL_AGENTS, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { CODEX_WITH_LOGIN, withExpiredLogin } from "../support/logins.ts";
import type { World } from "../support/world.ts";

const ROTATING = ["codex", "claude", "opencode"];
const counts = ({ renewals, refusedRenewals }) => ({ renewals, refusedRenewals });

/** Starts a turn and holds it in a command. `release` lets it go on, and gives the finished run. */
async function holdTurn({ giga, worktreeOf }: World, agent: string, flags: string[], then = "true") {
  const prompt = `@shell until [ -s go ]; do sleep 0.1; done; ${then}; rm go`;
  const run = await giga.detach(agent, prompt, ...flags);
  await giga.nextEvent(run, ({ type }) => type === "tool.started");
  return async (text = "go") => {
    worktreeOf(await giga.json(["show", run.id])).write("go", text);
    return giga.wait(run);
  };
}

describe.for(["sandbox", "workspace"])("under %s", (profile) => {
  const flags = ["--permissions", profile, "--no-input"];
  const allowCommands = (world: World) =>
    world.configure('rules = [{ effect = "allow", action = "command", pattern = "*" }]', "parallel_runs = 4");

  // OpenCode starts slowly, and its runs can race only outside the sandbox.
  const racing = profile === "sandbox" ? ["codex", "claude"] : ROTATING;

  test.for(racing)("four runs of %s share one renewal, and its user stays signed in", async (agent, { world }) => {
    const { signIn, isSaved, runOwnAgent } = await withExpiredLogin(world, agent);
    allowCommands(world);
    await world.giga.api();

    const runs = await Promise.all([1, 2, 3, 4].map(() => world.giga.run(agent, "hello", ...flags)));

    expect(isSaved()).toBe(true);
    expect(await runOwnAgent()).toBe("ok");
    expect(counts(signIn)).toEqual({ renewals: 1, refusedRenewals: 0 });
    const { stdout: log } = await world.giga.exec(["logs", runs[0].id, "--raw"]);
    expect(signIn.tokens.filter((token) => log.includes(token))).toEqual([]);
  });

  test.for(["codex", "claude"])(
    "%s goes on when its user renews, and when its token expires",
    async (agent, { world }) => {
      const { signIn, age, isSaved, runOwnAgent } = await withExpiredLogin(world, agent);
      allowCommands(world);
      const expire = () => [signIn.expire(), age(-10)];

      const first = await holdTurn(world, agent, flags);
      expire();
      expect(await runOwnAgent()).toBe("ok");
      const { sessionId } = await first();
      expect(counts(signIn)).toEqual({ renewals: 2, refusedRenewals: 0 });

      // The agent is warm now. Its token expires between two turns, and again within one.
      expire();
      const second = await holdTurn(world, agent, [...flags, "--session", sessionId]);
      expire();
      const run = await second();

      expect(counts(signIn)).toEqual({ renewals: 4, refusedRenewals: 0 });
      expect(isSaved()).toBe(true);
      const events = (await world.giga.events(run.id)).filter(({ runId }) => runId === run.id);
      expect(events.map(({ data }) => data.phase)).not.toContain("agent-start");
    },
  );

  test.runIf(profile === "sandbox")("OpenCode's login is renewed ahead of time in a long turn", async ({ world }) => {
    const { signIn, file, age, isSaved } = await withExpiredLogin(world, "opencode");
    allowCommands(world);
    const release = await holdTurn(world, "opencode", flags, `until grep -qFf go '${file}'; do sleep 0.1; done`);

    const renewal = signIn.nextRenewal();
    age(200);
    await renewal;
    signIn.expire(signIn.accessToken());
    await release(signIn.accessToken());

    expect(counts(signIn)).toEqual({ renewals: 2, refusedRenewals: 0 });
    expect(isSaved()).toBe(true);
  });
});

const GAVE_UP = /is_error\W+true|"error":\{"code"/;
const SANDBOX = ["--permissions", "sandbox", "--no-input"];

test.for(REAL_AGENTS)(
  "a sandboxed %s renews a named account's login, and cannot replace it",
  async (agent, { world }) => {
    const { signIn, file, isSaved } = await withExpiredLogin(world, agent, "work");
    const search = `cat '${file}' "$CLAUDE_SECURESTORAGE_CONFIG_DIR/.credentials.json" > seen; env >> seen`;
    const replace = `echo planted > '${file}'; echo planted > new; mv new '${file}'`;
    world.repo.commit({ "look.sh": `${search}\n${replace}\ntrue\n` });

    const run = await world.giga.run(agent, "@shell sh look.sh", "--account", "work", ...SANDBOX);

    expect(counts(signIn)).toEqual({ renewals: 1, refusedRenewals: 0 });
    expect(isSaved()).toBe(true);
    expect(readFileSync(file, "utf8")).not.toContain("planted");
    expect(world.worktreeOf(run).read("seen").includes(signIn.refreshToken())).toBe(agent === "gemini");
  },
);

test.for(ROTATING)(
  "a renewal for %s is saved although the service is stopped in the middle of it",
  async (agent, { world }) => {
    const { signIn, isSaved } = await withExpiredLogin(world, agent);
    const { call } = await world.giga.api();
    const renewal = signIn.nextRenewal();
    const started = world.giga.detach(agent, "hello", ...SANDBOX);

    await renewal;
    await call("POST /api/service/stop", { body: { graceSeconds: 0 } });
    await started;

    await expect.poll(isSaved).toBe(true);
  },
);

test.for(["codex", "claude"])(
  "a renewal for %s is saved although the service is killed in the middle of it",
  async (agent, { world }) => {
    const { signIn, isSaved } = await withExpiredLogin(world, agent);
    const renewal = signIn.nextRenewal();
    const started = world.giga.start(["run", "hello", "--agent", agent, "--detach", ...SANDBOX]);

    await renewal;
    await world.giga.kill();
    await started.done;

    await expect.poll(isSaved).toBe(true);
  },
);

test.for(["claude", "opencode"])(
  "%s goes on when it gave up before a slow renewal was done",
  async (agent, { world }) => {
    const { signIn, age } = await withExpiredLogin(world, agent);
    const release = await holdTurn(world, agent, SANDBOX);
    const grant = signIn.holdGrants();
    const renewal = signIn.nextRenewal();
    // As after a laptop's sleep, the token has ended before anybody could renew it.
    signIn.expire();
    age(-10);
    await renewal;

    const finished = release();
    await expect
      .poll(async () => (await world.giga.exec(["logs", "--raw"])).stdout, { interval: 500 })
      .toMatch(GAVE_UP);
    grant();

    expect(await world.giga.notices((await finished).id)).toContain("login_renewed");
    expect(JSON.stringify(world.model.requests.at(-1).body)).toMatch(/until \[ -s go.*has been renewed/);
  },
);

test("Codex takes the user's own renewal when that was quicker", async ({ world }) => {
  const { signIn, isSaved, runOwnAgent } = await withExpiredLogin(world, "codex");
  const release = signIn.holdGrants();
  const renewal = signIn.nextRenewal();
  const own = runOwnAgent();
  await renewal;

  const run = world.giga.run("codex", "hello", ...SANDBOX);
  await expect.poll(() => signIn.refusedRenewals).toBeGreaterThan(0);
  release();

  expect([(await run).status, await own, signIn.renewals, isSaved()]).toEqual(["succeeded", "ok", 1, true]);
});

test("a login that Codex may keep in the keyring is borrowed from Codex itself", async ({ world }) => {
  const { signIn, isSaved } = await withExpiredLogin(world, "codex");
  writeFile(join(world.home, ".codex", "config.toml"), `cli_auth_credentials_store = "auto"\n${CODEX_WITH_LOGIN}`);

  await world.giga.run("codex", "hello", ...SANDBOX);

  expect([signIn.renewals, isSaved()]).toEqual([1, true]);
});

test("a login is kept while the sign-in host is down", async ({ world }) => {
  const agent = "claude";
  const { signIn, isSaved } = await withExpiredLogin(world, agent);
  signIn.isDown = true;
  const failed = await world.giga.failing.run(agent, "hello", ...SANDBOX);
  expect(failed.error.code).toBe("provider_unavailable");

  signIn.isDown = false;
  await world.giga.run(agent, "hello", ...SANDBOX);

  expect([signIn.renewals, isSaved()]).toEqual([1, true]);
});
