import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type { Browser, Page } from "playwright-core";
import type { Run } from "../../src/contracts/execution.ts";
import { launchBrowser, openCockpit } from "../../tests/support/browser.ts";
import { GIGA, type World, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Measurement, type Rows } from "../measure.ts";

async function withBrowser(work: (browser: Browser, world: World) => Promise<Measurement[]>): Promise<Measurement[]> {
  const browser = await launchBrowser();
  try {
    return await withWorld((world) => work(browser, world));
  } finally {
    await browser.close();
  }
}

/** The longest main-thread task during `work`. The browser reports only those over 50 ms. */
async function longestTask(page: Page, label: string, work: () => Promise<unknown>): Promise<Measurement> {
  await page.evaluate(`window.longest = 0;
    new PerformanceObserver((list) => { for (const task of list.getEntries()) longest = Math.max(longest, task.duration) }).observe({ type: "longtask" })`);
  await work();
  return {
    label: `longest task over 50 ms, ${label}`,
    value: await page.evaluate<number>("longest"),
    unit: "ms",
    target: { atMost: 100 },
  };
}

export const rows: Rows = {
  "cockpit-open": () =>
    withBrowser(async (browser, world) => {
      const steps = (events: number) => `${"@say a step\n@think so\n".repeat(Math.floor(events / 3))}@say the end`;
      const start = (events: number): Promise<Run> =>
        world.giga.json(["run", "-", "--agent", "test"], { input: steps(events) });
      const short = await start(100);
      const long = await start(100_000);
      const { page, go } = await openCockpit(browser, world);
      const open = (run: Run) => async () => {
        await page.goto("about:blank");
        await go(`/sessions/${run.sessionId}`);
        return Number(
          await (
            await page.waitForFunction(
              () =>
                [...document.querySelectorAll(".prose")].some((row) => row.textContent === "the end") &&
                performance.now(),
            )
          ).jsonValue(),
        );
      };
      const times = await interleaved(9, { short: open(short), long: open(long) });
      return [
        {
          label: "open a session of 100,000 events",
          value: times.long,
          unit: "ms",
          baseline: { label: "100 events", value: times.short },
          target: { atMost: 1.5 },
        },
      ];
    }),
  "cockpit-tasks": () =>
    withBrowser(async (browser, world) => {
      const { giga } = world;
      const write = "for n in $(seq 10); do seq -f 'export const value%g = f(1);' 5000 > part$n.ts; done";
      const run = await giga.run("test", `@sneak ${write}`);
      const { page, go, button, see } = await openCockpit(browser, world);
      await go(`/sessions/${run.sessionId}?tab=none`);
      await button("Review").waitFor();
      const streaming = await longestTask(page, "while streaming", async () => {
        await giga.detach("test", "@stream 3000 1\n@think so\n@flood 20\n@think so\n@say all sent", "--continue");
        await page.locator(".prose", { hasText: "all sent" }).waitFor();
      });
      const diff = await longestTask(page, "on a 50,000-line diff", async () => {
        await button("Review").click();
        await see("value1");
        await page.getByRole("region", { name: "Diff" }).hover();
        for (let turn = 0; turn < 120; turn++) await page.mouse.wheel(0, 9000).then(() => sleep(30));
      });
      return [streaming, diff];
    }),
  "cockpit-size": () =>
    withBrowser(async (browser, world) => {
      const { page } = await openCockpit(browser, world);
      const loaded = await page.evaluate(() =>
        performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname),
      );
      const sizes = loaded
        .filter((path) => path.endsWith(".js"))
        .map((path) => gzipSync(readFileSync(join(dirname(GIGA), "cockpit", path))).length);
      return [
        {
          label: "first-load JavaScript, gzipped",
          value: sizes.reduce((sum, size) => sum + size) / 1000,
          unit: "KB",
          target: { atMost: 220 },
        },
      ];
    }),
};
