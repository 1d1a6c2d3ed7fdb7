import { join } from "node:path";
import { expect } from "vitest";
import { seriousViolations } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";
import { pidsWith } from "../support/processes.ts";

// This checkout may be in /tmp, of which a sandbox shows only what is on the PATH.
const HOLDS_VITE = join(import.meta.dirname, "../../node_modules/.bin");
const MAIN = `import { word } from "./word.js";
const show = (text) => { document.querySelector("h1").textContent = text; };
show(word);
import.meta.hot.accept("./word.js", (next) => show(next.word + ", without a reload"));`;
const saying = (word: string) => `@sneak echo 'export const word = "${word}";' > word.js`;

test("two Vite apps, one of them in the sandbox, reload hot in the Preview tab and cannot use the API", async ({
  cockpit,
  giga,
  repo,
  world,
}) => {
  repo.commit({
    "index.html": '<html lang="en"><title>App</title><h1></h1><script type="module" src="/main.js"></script>',
    "main.js": MAIN,
    ".giga/config.toml": `preview = "vite --port $PORT --strictPort --mode ${world.root.split("/").at(-1)}"\n`,
  });
  await giga.json(["project", "trust", "--yes"]);
  const runs = [
    await giga.run("test", saying("plum")),
    await giga.run("test", saying("pear"), "--permissions", "sandbox"),
  ];
  const tabs = [];
  for (const { id } of runs) {
    const tab = await cockpit({ id, programs: [HOLDS_VITE] });
    await tab.button("Preview").click();
    await tab.button("Start the preview").click();
    tabs.push({ ...tab, text: () => tab.page.frameLocator("iframe").locator("body").innerText({ timeout: 10_000 }) });
  }
  const { call } = await giga.api();
  for (const { sessionId: id } of runs) {
    const preview = () => call("GET /api/sessions/{id}/preview", { id });
    await expect.poll(async () => (await preview()).status).toMatch(/running|failed/);
    const { error, log } = await preview();
    expect(error, log).toBeNull();
  }
  const texts = () => Promise.all(tabs.map(({ text }) => text()));
  await expect.poll(texts).toEqual(["plum", "pear"]);

  await tabs[0].send(saying("quince"));
  await giga.run("test", saying("medlar"), "--session", runs[1].sessionId);
  await expect.poll(texts).toEqual(["quince, without a reload", "medlar, without a reload"]);

  const [{ page, see, problems }] = tabs;
  expect(await seriousViolations(page)).toEqual([]);
  await page.getByRole("region", { name: "Inspector" }).getByRole("textbox").first().fill("/?fruit");
  await page.keyboard.press("Enter");
  await page.setViewportSize({ width: 390, height: 800 });
  await page.reload();
  expect(await page.locator("iframe").getAttribute("src")).toMatch(/\/\?fruit$/);
  await expect.poll(tabs[0].text).toBe("quince");
  const diff = page.getByRole("region", { name: "Diff" });
  await diff.waitFor();
  expect((await diff.boundingBox()).y).toBeLessThan(700);
  const { url } = await giga.api();
  const answered = page.waitForResponse(`${url}/api/demo`);
  await page
    .frames()[1]
    .evaluate(
      (api) =>
        void fetch(`${api}/api/demo`, { method: "POST", mode: "no-cors", credentials: "include" }).catch(() => {}),
      url,
    );
  expect((await answered).status()).toBe(403);

  for (const pid of pidsWith(`--port ${(await giga.json(["session", "show", runs[0].sessionId])).workspace.port} `))
    process.kill(pid);
  await see("The preview command exited");
  await see("VITE v");
  // Vite's own client complains of the server that went.
  problems.length = 0;
});
