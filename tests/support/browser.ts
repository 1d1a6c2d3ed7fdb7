import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { quickAgentsPath } from "./agents.ts";
import type { World } from "./world.ts";

/** `npm test` finds or installs the program, and names it in CHROMIUM. */
export function launchBrowser(): Promise<Browser> {
  // No name resolves, so neither a page nor the browser itself can reach beyond loopback.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/** Signs a new browser profile in, the way `giga ui` does. `problems` collects script and policy errors. */
export async function openCockpit(
  browser: Browser,
  { giga, root }: World,
  {
    id,
    cwd,
    programs = [],
    ...options
  }: BrowserContextOptions & { id?: string; cwd?: string; programs?: string[] } = {},
) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, locale: "en", ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "console",
    (message) =>
      message.type() === "error" && !/^Failed to load resource/.test(message.text()) && problems.push(message.text()),
  );
  const { url } = await giga.json(["ui", ...(id ? [id] : []), "--no-open"], {
    cwd,
    env: { PATH: [quickAgentsPath(root), ...programs].join(":") },
  });
  await page.goto(url);
  await page.getByRole("heading", { level: 1 }).waitFor();
  const box = page.locator("main textarea").first();
  return {
    page,
    problems,
    box,
    go: (path: string) => page.goto(new URL(path, url).href),
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: true }),
    see: (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    async send(text: string, key = "Enter") {
      await box.fill(text);
      await box.press(key);
      await page.waitForFunction(() => !document.querySelector<HTMLTextAreaElement>("main textarea")?.value);
    },
  };
}

/** Resolves once the page has drawn what it has, and has looked at that. */
export const twoFrames = (page: Page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

export async function seriousViolations(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate<import("axe-core").AxeResults>("axe.run()");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${new URL(page.url()).pathname} ${id}: ${nodes[0]?.html.slice(0, 160)}`);
}
