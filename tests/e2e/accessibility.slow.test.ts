import { expect } from "vitest";
import { seriousViolations } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";

const PAGES = [
  "/",
  "/inbox",
  "/runs",
  "/landings",
  "/tasks",
  "/automation",
  "/automation?section=schedules",
  "/edit?path=.giga/workflows/new.yaml",
  "/settings",
  ...["agents", "models", "tools", "permissions", "project", "team", "storage"].map(
    (name) => `/settings?section=${name}`,
  ),
  ...["catalog", "installed", "sources"].map((name) => `/integrations?section=${name}`),
];

test.for([
  { colorScheme: "light", locale: "en", viewport: { width: 1440, height: 900 } },
  { colorScheme: "dark", locale: "ru", viewport: { width: 390, height: 800 } },
] as const)(
  "every page is accessible and fits: $colorScheme, $locale, $viewport.width px",
  async (options, { cockpit, giga }) => {
    const done = await giga.failing.run(
      "test",
      "@sneak echo 'const a = \"b\"; // c' > a.js; sed -i 1d notes.md\n@plan look\n@say `done`",
      "--check",
      "echo no; false",
    );
    await giga.request(await giga.detach("test", "@shell make", "--continue"));
    const { page, go } = await cockpit(options);
    const session = ["none", "changes", "files", "checks", "preview", "details"].map(
      (tab) => `/sessions/${done.sessionId}?tab=${tab}`,
    );

    const found: string[] = [];
    for (const path of [...PAGES, ...session, `/runs/${done.id}`]) {
      await go(path);
      await page.getByRole("heading", { level: 1 }).waitFor();
      await page
        .getByText(/^(Loading|Загрузка)…$/)
        .first()
        .waitFor({ state: "detached" });
      found.push(...(await seriousViolations(page)));
      if (
        await page.evaluate(() =>
          [...document.querySelectorAll("main, main > header")].some((part) => part.scrollWidth > part.clientWidth + 4),
        )
      )
        found.push(`${path} overflows`);
    }

    expect(found).toEqual([]);
    expect(await page.locator("html").getAttribute("lang")).toBe(options.locale);
  },
);
