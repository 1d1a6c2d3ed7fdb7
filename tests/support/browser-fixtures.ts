import type { Browser } from "playwright-core";
import { expect } from "vitest";
import { launchBrowser, openCockpit } from "./browser.ts";
import { test as base } from "./fixtures.ts";

export const test = base.extend<{
  browser: Browser;
  cockpit: (options?: Parameters<typeof openCockpit>[2]) => ReturnType<typeof openCockpit>;
}>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: "file" },
  ],
  async cockpit({ browser, world }, use) {
    const opened: Awaited<ReturnType<typeof openCockpit>>[] = [];
    await use(async (options) => {
      const one = await openCockpit(browser, world, options);
      opened.push(one);
      return one;
    });
    await Promise.all(opened.map(({ page }) => page.context().close()));
    expect(opened.flatMap(({ problems }) => problems)).toEqual([]);
  },
});
