// Takes the README's picture: the real Cockpit, with Claude Code on the scripted model. `npm run screenshot` runs it.
import { join } from "node:path";
import { launchBrowser, openCockpit } from "./browser.ts";
import { openShop } from "./shop.ts";
import { withWorld } from "./world.ts";

const PICTURE = join(import.meta.dirname, "../../docs/cockpit.png");

await withWorld(async (world) => {
  const { giga } = world;
  const cwd = openShop(world).path;
  const run = (prompt: string, ...flags: string[]) =>
    giga.json(["run", prompt, "--agent", "claude", "--check", "npm test", ...flags], { cwd });

  const landed = await run("Format cents as dollars");
  await giga.exec(["diff", landed.id], { cwd });
  await giga.exec(["land", landed.id, "--yes"], { cwd });
  await run("Add a percentage discount");
  await run("Print a bill for a cart");
  await run("The total ignores quantities. Fix it.");
  const waiting = await run("Add a test for that.", "--continue", "--detach");
  await giga.request(waiting);

  const browser = await launchBrowser();
  try {
    const look = { id: waiting.sessionId, viewport: { width: 1440, height: 760 }, colorScheme: "dark" } as const;
    const { page, see } = await openCockpit(browser, world, look);
    await see("item.quantity");
    await page.evaluate("document.fonts.ready");
    await page.screenshot({ path: PICTURE, animations: "disabled" });
  } finally {
    await browser.close();
  }
});
