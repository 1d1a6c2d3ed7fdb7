import { expect } from "vitest";
import { seriousViolations } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";

test("a provider is added and edited in the browser, and keeps the settings that were not touched", async ({
  cockpit,
  giga,
}) => {
  const { page, go, button, see } = await cockpit();
  const stored = async () => (await giga.json(["provider", "list"])).items[1];
  const closed = () => page.getByRole("dialog").waitFor({ state: "hidden" });
  await giga.json(["provider", "add", "spare", "--preset", "ollama", "--base-url", "http://127.0.0.1:1/v1"]);

  await go("/settings?section=models");
  await button("Add a provider").click();
  await page.getByPlaceholder("work").fill("work");
  await page.getByRole("dialog").getByRole("combobox").selectOption("gigachat");
  await page.getByLabel("Address, unless").fill("http://127.0.0.1:2/v1 ");
  await page.getByLabel("Where its key is").fill("keychain:work");
  await page.getByText("More settings").click();
  await page.getByLabel("The provider and model to try").fill("spare/small");
  await page.getByLabel("Most tokens").fill("4096");
  await page.getByLabel("HTTP proxy").fill("http://127.0.0.1:3");
  await page.getByLabel("OAuth address").fill("http://127.0.0.1:4/oauth");
  await page.getByLabel("OAuth scope").fill("GIGACHAT_API_CORP");
  await page.getByLabel("Dollars").fill("big=$3");
  await button("Add").click();
  await see("“big=$3” is not a price");
  expect(await seriousViolations(page)).toEqual([]);
  await page.getByLabel("Dollars").fill("big = 3, 15, 0\n\nsmall=0.0000001,0.6\n");
  await button("Add").click();
  await closed();

  const added = await stored();
  expect(added).toEqual({
    id: "work",
    protocol: "gigachat",
    baseUrl: "http://127.0.0.1:2/v1",
    secret: { keychain: "work" },
    prices: { big: { input: 3, output: 15, cached: 0 }, small: { input: 1e-7, output: 0.6 } },
    fallback: "spare/small",
    concurrency: 1,
    maxOutputTokens: 4096,
    proxy: "http://127.0.0.1:3",
    authUrl: "http://127.0.0.1:4/oauth",
    scope: "GIGACHAT_API_CORP",
  });

  await page.getByRole("listitem").filter({ hasText: "127.0.0.1:2" }).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Requests at once").fill("8");
  await page.getByLabel("HTTP proxy").clear();
  await button("Save").click();
  await closed();

  expect(await stored()).toEqual({ ...added, concurrency: 8, proxy: undefined });
});
