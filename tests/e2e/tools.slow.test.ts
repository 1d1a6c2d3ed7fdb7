import { expect } from "vitest";
import { seriousViolations } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";
import { EVERYTHING } from "../support/mcp.ts";

test("a server is added and restricted in the browser, and a run is given it and a skill", async ({
  cockpit,
  giga,
}) => {
  const { page, go, button, see } = await cockpit();
  const { sessionId } = await giga.run("echo", "first");

  await go("/settings?section=tools");
  await button("Add a server").click();
  await page.getByPlaceholder("docs", { exact: true }).fill("all");
  await page.getByLabel("Its URL").fill(`MODE=slow ${EVERYTHING.map((word) => `"${word}"`).join(" ")}`);
  await button("Add").click();
  await button("List its tools").click();
  await page.getByLabel("all/get-env").selectOption("deny");
  await expect.poll(async () => (await giga.json(["mcp", "list"])).items[0].tools).toEqual({ "get-env": "deny" });
  const server = async () => (await giga.json(["mcp", "list"])).items[0];
  const { call } = await giga.api();
  await call("PATCH /api/mcp/{id}/tools", { id: "all", body: { tool: "get-s*", effect: "deny" } });
  await button("Edit").click();
  await page.getByPlaceholder("DOCS_TOKEN").fill("MODE=fast");
  await button("Save").click();
  await expect.poll(server).toMatchObject({ command: EVERYTHING, env: { MODE: "fast" }, tools: { "get-s*": "deny" } });
  await expect.poll(() => page.getByLabel("all/get-sum").locator(":checked").innerText()).toContain("by a wildcard");
  expect(await seriousViolations(page)).toEqual([]);

  await go(`/sessions/${sessionId}`);
  await button("MCP servers and skills").click();
  for (const name of ["all", "safe-refactor"]) await page.getByLabel(name, { exact: true }).check();
  await button("Save").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await page.locator("textarea").fill("second");
  await button("Send").click();
  await see("Make one kind of change at a time");

  expect((await giga.json(["show", sessionId])).settings).toMatchObject({ mcp: ["all"], skills: ["safe-refactor"] });
  await go("/runs");
  await page.getByRole("link", { name: /first/ }).last().waitFor();
  await page.getByLabel("Search prompts").fill("SECON");
  await expect.poll(() => page.getByRole("region", { name: "History" }).getByRole("link").count()).toBe(1);
});

test("the doctor shows a server that cannot start", async ({ cockpit, giga }) => {
  const { page, go, button } = await cockpit();
  await giga.json(["mcp", "add", "gone", "--", "no-such-program"]);

  await go("/settings?section=doctor");
  await button("Check now").click();

  expect(await page.getByText("The MCP server gone").textContent({ timeout: 60_000 })).toContain("was not found");
});
