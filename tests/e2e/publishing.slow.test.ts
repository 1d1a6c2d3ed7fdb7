import { expect } from "vitest";
import { test } from "../support/browser-fixtures.ts";
import { addHook, addRemote } from "../support/remotes.ts";

test("a change is committed and pushed from the header, and its receipt downloads and verifies", async ({
  cockpit,
  giga,
  world,
}) => {
  const origin = addRemote(world);
  const run = await giga.run("test", "Add a\n@sneak echo a > a.txt", "--check", "true");
  const { page, button, see } = await cockpit({ id: run.id });
  const confirm = (name) => page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  await button("Apply").waitFor();

  await button("Other steps").click();
  await page.getByRole("menuitem", { name: "Commit", exact: true }).click();
  await confirm("Commit");
  await see("Committed");
  await page.locator("header").getByRole("button", { name: "Push" }).click();
  await confirm("Push");
  await button("Open a pull request").waitFor();

  expect(origin.git("log", "-1", "--format=%s", run.branch)).toBe("Add a");
  await button("Details").click();
  const [receipt] = await Promise.all([page.waitForEvent("download"), button("Download: receipt.html").click()]);
  expect((await giga.json(["receipt", "verify", await receipt.path(), "--commit", run.branch])).warnings).toEqual([]);
});

test("a large paste becomes an attachment, a key file needs a second yes, and a turn can be rewound", async ({
  cockpit,
  giga,
}) => {
  const run = await giga.run("test", "hello");
  const { page, box, button, see, send } = await cockpit({ id: run.id });

  await box.evaluate((element) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "a long log\n".repeat(2000));
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await see("pasted.txt");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: ".env", mimeType: "text/plain", buffer: Buffer.from("A=1") });
  await button("Send it anyway").click();
  await page.getByText(".env", { exact: true }).waitFor();
  await send("@sneak echo a > a.txt");
  await button("Apply").and(page.locator(":enabled")).waitFor();

  expect((await giga.json(["show"])).settings.attachments).toMatchObject([{ name: "pasted.txt" }, { name: ".env" }]);
  await expect.poll(() => button("Actions for this turn").count()).toBe(2);
  await button("Actions for this turn").first().click();
  await page.getByRole("menuitem", { name: "Rewind to here" }).click();
  await see("Took back 1 turn");
  await see("Nothing to apply");
});

test("a toast names what a commit hook edited, and leaves the next-step menu free", async ({
  cockpit,
  giga,
  world,
}) => {
  addHook(world, "pre-commit", "echo unstaged >> a.txt");
  const run = await giga.run("test", "Add a\n@sneak echo a > a.txt");
  const { page, button } = await cockpit({ id: run.id });
  await button("Apply").waitFor();
  await button("Other steps").click();
  await page.getByRole("menuitem", { name: "Commit", exact: true }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Commit", exact: true }).click();

  const toast = await page.locator(".card", { hasText: "its edits are not in the commit: a.txt" }).boundingBox();
  await button("Other steps").click();
  const menu = await page.getByRole("menu").boundingBox();

  expect(toast.y).toBeGreaterThan(menu.y + menu.height);
});
