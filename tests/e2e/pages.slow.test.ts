import { expect } from "vitest";
import { deferred } from "../../src/core/concurrency.ts";
import { test } from "../support/browser-fixtures.ts";

test("a first visit shows the agents, and the demo does the whole job", async ({ cockpit }) => {
  const { button, see } = await cockpit();
  await see("Welcome to GigaLoom");
  await see("Claude Code");

  await button("Run the demo").click();
  await button("Allow").click();
  await see("passed");
  await button("Apply").click();

  await see("Applied 1 file");
});

test("ten sessions started in the CLI appear live, over one stream, and are answered from the inbox", async ({
  cockpit,
  giga,
}) => {
  const { page, go, button } = await cockpit();
  const streams: string[] = [];
  page.on("request", (request) => request.resourceType() === "eventsource" && streams.push(request.url()));
  await go("/inbox");

  const runs = await Promise.all(Array.from({ length: 10 }, (_, index) => giga.detach("test", `@shell echo ${index}`)));
  await expect.poll(() => button("Allow").count()).toBe(10);
  expect(await page.title()).toBe("(10) GigaLoom");
  for (let left = 9; left >= 0; left--) {
    await button("Allow").first().click();
    await expect.poll(() => button("Allow").count()).toBe(left);
  }

  for (const run of runs) expect((await giga.wait(run)).status).toBe("succeeded");
  expect(streams).toHaveLength(1);
});

test("a change made while a page is still loading reaches that page", async ({ cockpit, giga }) => {
  const { page, go } = await cockpit();
  const answered = deferred();
  const delivered = deferred();
  await page.route(
    ({ pathname }) => pathname === "/api/runs",
    async (route) => {
      const response = await route.fetch();
      answered.resolve();
      await delivered.promise;
      await route.fulfill({ response });
    },
  );
  await go("/runs");
  await answered.promise;

  await giga.detach("test", "@shell make");
  await expect.poll(() => page.title()).toBe("(1) GigaLoom");
  expect(await page.locator("main tbody tr").count()).toBe(0);
  delivered.resolve();

  await expect.poll(() => page.locator("main tbody tr").count()).toBe(1);
});

test("a setting and a rule changed in the browser are what the CLI sees", async ({ cockpit, giga }) => {
  const { page, go, button, see } = await cockpit();

  await go("/settings");
  await page.getByLabel("Agent for new sessions").selectOption("echo");
  await page.getByLabel("Runs at once").fill("many");
  await page.keyboard.press("Enter");
  await see('cannot be "many"');
  await go("/settings?section=permissions");
  await button("Add a rule").click();
  await page.getByPlaceholder("npm test *").fill("make *");
  await button("Add").click();
  await see("make *");

  expect((await giga.json(["run", "hi"])).agent).toBe("echo");
  expect((await giga.json(["rule", "list"])).items).toMatchObject([{ effect: "allow", pattern: "make *" }]);
});

test("the proposed project file is written as shown, and can be undone", async ({ cockpit, giga, repo }) => {
  repo.commit({ "package.json": '{ "scripts": { "test": "node --test" } }\n' });
  await giga.run("echo", "hi");
  const { go, button, see } = await cockpit();

  await go("/settings?section=project");
  await see("npm test");
  await button("Write the file").click();
  await see("Wrote .giga/config.toml.");
  expect(repo.read(".giga/config.toml")).toContain("npm test");

  await button("Undo").click();
  await button("Write the file").waitFor();
  expect(repo.has(".giga")).toBe(false);
});
