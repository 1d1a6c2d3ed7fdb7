import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/browser-fixtures.ts";

test("a change is landed from the header, with its check's output live and its failure explained", async ({
  cockpit,
  giga,
  repo,
  world,
}) => {
  const opened = join(world.root, "opened");
  const check = `test ! -e rival -o ! -e a || { echo "waiting for it" | tr a-z A-Z; until test -e ${opened}; do sleep 0.05; done; test -e mended; }`;
  const run = await giga.run("test", "Add a\n@sneak echo mine > a");
  // Only a change that has passed a check by itself is said to collide with another.
  await giga.exec(["check", run.id, "--check", check]);
  repo.commit({ rival: "" });
  const { page, go, button, see } = await cockpit({ id: run.id });
  const dialog = page.getByRole("dialog");
  const land = () => dialog.getByRole("button", { name: "Land", exact: true }).click();
  await expect.poll(async () => (await giga.json(["diff", "--stat"])).files[0].review).toBe("reviewed");

  repo.commit({ a: "theirs" });
  await button("Apply").click();
  const toast = page.getByRole("alert");
  expect(await toast.innerText()).toMatch(/^There is a conflict\s.*commits on main conflict/s);
  const [{ x, width }, main] = [await toast.boundingBox(), await page.locator("main").boundingBox()];
  expect(x + width).toBeLessThanOrEqual(main.x);
  repo.git("reset", "--hard", "HEAD~");

  await button("Other steps").click();
  await page.getByRole("menuitem", { name: "Land", exact: true }).click();
  await dialog.getByLabel("Run this check").fill(check);
  await land();
  await see("WAITING FOR IT");
  await go("/inbox");
  writeFileSync(opened, "");
  await page
    .locator("main")
    .getByRole("link", { name: /^Add a/ })
    .click();
  await see("Collides with");

  // Neither the command nor the dialog is told of the check again.
  expect((await giga.failing.json(["land", "--yes"])).items).toMatchObject([{ status: "failed" }]);
  world.worktreeOf(run).write("mended", "");
  await page.reload();
  await page.getByRole("link", { name: "Land again" }).click();
  await dialog.getByRole("definition").getByText("test ! -e rival").waitFor();
  await land();
  await see("Landed on");
  expect(repo.has("a")).toBe(true);
  await page.goto(new URL("/landings", page.url()).href);
  await page.getByRole("listitem").filter({ hasText: "onto main" }).getByText("landed").waitFor();
});
