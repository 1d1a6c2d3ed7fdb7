import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/cluster-fixtures.ts";
import { startSite } from "../support/sites.ts";

test("a worker confines a sandboxed run, and its connection waits in the hub's inbox", async ({ giga, cluster }) => {
  const { home } = (await cluster.addWorker("one")).world;
  const site = await startSite({ "/": "hello" });
  const download = `node -e 'fetch("${site.url}").then((answer) => answer.text()).then(console.log)' > got.txt`;
  const prompt = `@shell touch ${home}/reached; ${download}`;

  const run = await giga.detach("test", prompt, "--on", "pool", "--permissions", "sandbox");
  const request = await giga.request(run);
  expect([request.action, site.asked]).toMatchObject([{ kind: "network", target: new URL(site.url).host }, []]);
  await giga.json(["approve", request.id]);

  expect((await giga.wait(run)).changedFiles).toMatchObject([{ path: "got.txt", added: 1 }]);
  expect(existsSync(join(home, "reached"))).toBe(false);
});
