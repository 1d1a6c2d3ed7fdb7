import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { seriousViolations, twoFrames } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";
import { workNight } from "../support/night.ts";
import { statuses } from "../support/tasks.ts";

const NIGHT_MS = 360_000;
const PLAIN = ["discount", "price", "label", "coupons", "weight", "points", "wrap"];

/** Resolves once the task is open, with the first line of its diff. */
async function whenAt(page: Page, id: string): Promise<void> {
  await page.waitForURL(new RegExp(`task=${id}$`));
  await page
    .getByRole("heading", { level: 3, name: new RegExp(`^${id.slice(0, 5)}.*\\.js$`) })
    .first()
    .waitFor();
  await page.locator("[data-row] button.code").first().waitFor();
}

test("a night of twelve tasks is cleared by keyboard alone, while the queue stands still", {
  timeout: NIGHT_MS,
}, async ({ cockpit, giga, world }) => {
  const shop = await workNight(world, "test");
  const tasks = () => giga.json(["task", "list"], { cwd: shop.path });
  const { page, see } = await cockpit({ cwd: shop.path });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const cursor = page.locator("[aria-current=location]");
  const dialog = page.getByRole("dialog");
  const gate = join(world.root, "gate");

  await press("t");
  await see("Needs a look");
  await press("/", "Escape", "j");
  await whenAt(page, "stock");
  await press("l");
  await cursor.getByText("Weakened tests").waitFor();
  await press("m");
  await page.keyboard.type("Do not skip it.\n");
  await press("f");
  await dialog.getByText("Your 1 comment").waitFor();
  await page.keyboard.type("@sneak sed -i 's/test.skip/test/; s/), 3)/), 5)/' stock.test.js");
  await page.reload();
  await whenAt(page, "stock");
  await press("f");
  await dialog.getByText("Your 1 comment").waitFor();
  expect(await dialog.getByRole("textbox").inputValue()).toContain("test.skip");
  await press("Control+Enter");
  await whenAt(page, "refunds");
  await expect.poll(async () => statuses(await tasks()).stock, { timeout: 60_000 }).toBe("staged");
  writeFileSync(gate, "");
  await press("x");

  await whenAt(page, "shipping");
  await expect.poll(() => page.locator("mark").allInnerTexts()).toEqual(["499", "0", "10000", "5000"]);
  expect(await seriousViolations(page)).toEqual([]);
  for (const id of ["shipping", "rounding", "stock"]) {
    await whenAt(page, id);
    await press("l", "l");
    // Once all of it has been seen, it needs no more look, and no question.
    await page.getByRole("region", { name: "Task", exact: true }).getByText("staged", { exact: true }).waitFor();
    await press("y");
  }
  for (const id of PLAIN) {
    await whenAt(page, id);
    await expect.poll(() => page.locator("[data-row] button.code").count()).toBeGreaterThan(5);
    if (id === "coupons") await see("Show this generated file");
    await twoFrames(page);
    await press("y");
  }
  await whenAt(page, "euros");
  await see("AssertionError");
  await press("x");
  await dialog.waitFor();
  await press("Enter");
  await see("Nothing waits for your decision.");
  expect(Object.values(statuses(await tasks()))).not.toContain("accepted");

  rmSync(gate);
  await page.getByText("Decided, and on their way").waitFor({ state: "detached", timeout: 120_000 });
  const { items } = await tasks();
  expect(items.flatMap(({ id, status }) => (status === "accepted" ? [] : `${id} ${status}`))).toEqual([
    "refunds dropped",
    "euros dropped",
  ]);
  await see(/Since then, \d redos? took/);
  const redone = await giga.json(["show", items.find(({ id }) => id === "stock").sessionId]);
  expect(redone.prompt).toMatch(/stock\.test\.js:5\n> test\.skip.*\nDo not skip it\./);
  const landed = (await giga.json(["landing", "list"], { cwd: shop.path })).items.filter(({ onto }) => onto === "main");
  expect(landed.flatMap(({ title, reviewed }) => (reviewed ? [] : title))).toEqual(["Accept coupon codes in any case"]);
});

test("a night with one task of each kind is cleared on a phone in Russian, and an accept names all that it takes", {
  timeout: NIGHT_MS,
}, async ({ cockpit, giga, world }) => {
  const shop = await workNight(world, "test", ["rounding", "coupons", "weight", "points", "wrap"]);
  const { page, go, see } = await cockpit({
    cwd: shop.path,
    viewport: { width: 390, height: 800 },
    locale: "ru",
    hasTouch: true,
  });
  const dialog = page.getByRole("dialog");
  async function thumb(name: string | RegExp, within = page.locator("main")): Promise<void> {
    const target = within.getByRole("button", { name, exact: true });
    expect((await target.boundingBox()).y).toBeGreaterThan(600);
    await target.tap();
  }
  await go("/tasks");
  await see("Задержаны");
  expect(await page.getByRole("region", { name: "Задачи" }).evaluate((list) => list.scrollWidth)).toBe(390);

  await page.getByRole("link", { name: /Print a price label/ }).tap();
  await whenAt(page, "label");
  await thumb("Принять");
  await dialog.getByText("Show cents as a price").waitFor();
  await thumb("Принять 2 задачи", dialog);
  await page.waitForURL(/task=euros$/);
  await see("AssertionError");
  await thumb("Убрать");
  await thumb("Убрать", dialog);
  await page.waitForURL(/task=stock$/);
  await thumb("Следующее замечание или фрагмент");
  await page.locator("[aria-current=location]").getByText("Тесты ослаблены").waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await thumb("Убрать");
  await whenAt(page, "refunds");
  await thumb("Всё же принять");
  await thumb("Всё же принять", dialog);
  await whenAt(page, "shipping");
  // Its source file is below the screen, so the service has not been told of it.
  await thumb("Принять");
  await thumb("Всё же принять", dialog);
  await whenAt(page, "discount");
  await thumb("Принять");

  await see("Ничто не ждёт вашего решения.");
  await page.getByText("Решено, выполняется").waitFor({ state: "detached", timeout: 120_000 });
  const left = Object.entries(statuses(await giga.json(["task", "list"], { cwd: shop.path })));
  expect(left.filter(([, status]) => status !== "accepted").join(" ")).toBe("stock,dropped euros,dropped");
});
