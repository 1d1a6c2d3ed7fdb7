import { expect } from "vitest";
import { test } from "../support/browser-fixtures.ts";
import { startSite } from "../support/sites.ts";

test("the first visit recommends the sandbox, where only a connection asks", async ({ cockpit, giga }) => {
  const site = await startSite({ "/": "hello" });
  const { host } = new URL(site.url);
  const { page, button, send, see } = await cockpit();

  await button("Use by default").click();
  await see("Your default");
  await page.getByLabel("Agent", { exact: true }).selectOption("test");
  await send(`@shell node -e 'fetch("${site.url}").then(({ status }) => console.log(status))'`);

  await see("A program in the sandbox wants to connect");
  await button("Deny").click();
  await see(`The sandbox refused a connection to ${host}`);
  expect(site.asked).toEqual([]);
  expect((await giga.json(["show"])).settings.permissions).toBe("sandbox");
});
