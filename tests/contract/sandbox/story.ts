import { createHash } from "node:crypto";
import { expect } from "vitest";
import { tarball } from "../../support/packages.ts";
import { longCommand, pidsWith } from "../../support/processes.ts";
import { startSite } from "../../support/sites.ts";
import type { World } from "../../support/world.ts";

const TEST = `const server = require("node:http").createServer((_, response) => response.end(require("greeting")));
server.listen(0, "127.0.0.1", async () => {
  const answer = await fetch("http://127.0.0.1:" + server.address().port);
  process.exit((await answer.text()) === "hello" ? 0 : 1);
});
`;

async function startRegistry() {
  const registry = await startSite();
  const manifest = { name: "greeting", version: "1.0.0" };
  const archive = tarball({
    "package/package.json": JSON.stringify(manifest),
    "package/index.js": 'module.exports = "hello";',
  });
  const dist = { tarball: `${registry.url}/greeting.tgz`, shasum: createHash("sha1").update(archive).digest("hex") };
  registry.files["/greeting.tgz"] = archive;
  registry.files["/greeting"] = {
    name: "greeting",
    "dist-tags": { latest: "1.0.0" },
    versions: { "1.0.0": { ...manifest, dist } },
  };
  return registry;
}

/** An ordinary piece of work: install, test, commit, follow up, and be stopped. */
export async function checkStory(world: World, agent: string) {
  const { giga, repo } = world;
  const registry = await startRegistry();
  repo.commit({ "package.json": "{}\n", "test.cjs": TEST, ".gitignore": "node_modules\npackage-lock.json\n" });
  const env = { npm_config_registry: registry.url, npm_config_audit: "false" };
  const start = (prompt: string, ...flags: string[]) =>
    giga.json(["run", prompt, "--agent", agent, "--detach", ...flags], { env });

  const work = "@shell npm install greeting && node test.cjs && git commit -qam 'Add a greeting'";
  const first = await start(work, "--permissions", "sandbox", "--check", "node test.cjs");
  const approval = await giga.request(first);
  expect(approval).toMatchObject({ kind: "approval", action: { kind: "network", target: new URL(registry.url).host } });
  expect(registry.asked).toEqual([]);
  await giga.json(["approve", approval.id]);
  const finished = await giga.wait(first);
  expect(finished.changedFiles.map(({ path }) => path)).toEqual(["package.json"]);
  expect(repo.git("log", "--format=%s by %an", `main..${finished.branch}`)).toBe("Add a greeting by Test");
  expect(registry.asked).toEqual(["/greeting", "/greeting.tgz"]);

  const { command, marker } = longCommand();
  const second = await start(`@shell git commit -q --amend -m Greet; ${command}`, "--session", first.sessionId);
  await expect.poll(() => pidsWith(marker)).not.toEqual([]);
  await giga.json(["cancel", second.id]);
  await giga.failing.wait(second);
  expect(pidsWith(marker)).toEqual([]);
  expect(pidsWith(finished.workspace)).toEqual([]);
  expect(repo.git("log", "--format=%s", `main..${finished.branch}`)).toBe("Greet");

  // The agent's process has ended, so this needs the conversation that it saved from inside.
  const third = await giga.wait(await start("@recall", "--session", first.sessionId));
  const events = await giga.events(first.sessionId);
  expect(third.text).toContain("npm install greeting");
  expect(events.filter(({ type }) => type === "agent.ready").map(({ data }) => data.resumed)).toEqual([
    false,
    true,
    true,
  ]);
  expect(events.filter(({ type }) => type === "approval.requested")).toHaveLength(1);
}
