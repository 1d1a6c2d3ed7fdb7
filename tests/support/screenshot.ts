// Takes the README's picture: the real Cockpit, with Claude Code on the scripted model. `npm run screenshot` runs it.
import { join } from "node:path";
import { launchBrowser, openCockpit } from "./browser.ts";
import { workNight } from "./night.ts";
import { withWorld } from "./world.ts";

const PICTURE = join(import.meta.dirname, "../../docs/cockpit.png");

await withWorld(async (world) => {
  const cwd = (await workNight(world, "claude")).path;
  const browser = await launchBrowser();
  try {
    const look = { cwd, viewport: { width: 1440, height: 860 }, colorScheme: "dark" } as const;
    const { page, see } = await openCockpit(browser, world, look);
    await page.keyboard.press("t");
    await see("Needs a look");
    await page.keyboard.press("j");
    await see("item.reserved");
    await page.locator(".hljs-keyword").first().waitFor();
    await page.evaluate("document.fonts.ready");
    await page.screenshot({ path: PICTURE, animations: "disabled" });
  } finally {
    await browser.close();
  }
});
