import { expect } from "vitest";
import { test } from "../support/browser-fixtures.ts";

test("checks go stale when the files change, and are run again on the new files", async ({ cockpit, giga }) => {
  const run = await giga.run("test", "Add a\n@sneak echo good > a.txt", "--check", "grep good a.txt");
  await giga.exec(["exec", "--", "sh", "-c", "echo bad > a.txt"]);
  const { page, button } = await cockpit({ id: run.id });
  await page.getByText("Checks", { exact: true }).filter({ visible: true }).click();
  const stale = page.getByText("Stale", { exact: true });
  await stale.waitFor();

  await button("Run checks again").click();

  await expect
    .poll(() => giga.json(["show"]))
    .toMatchObject({ kind: "command", status: "failed", checks: [{ command: "grep good a.txt" }] });
  await stale.waitFor({ state: "hidden" });
});
