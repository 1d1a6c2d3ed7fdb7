// A night of twelve tasks in the sample shop: two are held, two need a look, one fails, and the rest are staged.
import { join } from "node:path";
import { openShop } from "./shop.ts";
import type { World } from "./world.ts";

const write = (path: string, text: string) => `printf %s ${Buffer.from(text).toString("base64")} | base64 -d > ${path}`;

const testOf = (name: string, claim: string) => `import { equal } from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "./${name}.js";

test("${name}", () => equal(${claim}));
`;

const feature = (name: string, source: string, claim: string) =>
  `${write(`${name}.js`, `${source}\n`)}; ${write(`${name}.test.js`, testOf(name, claim))}`;

const CHECK = "node --test-reporter=dot check.js";

const FILES = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: CHECK } }),
  "shipping.js": `const FLAT_CENTS = 499;

export function shipping(cents) {
  return cents >= 10000 ? 0 : FLAT_CENTS;
}
`,
  "shipping.test.js": testOf("shipping", "shipping(6000), 499"),
  "stock.js": "export const stock = (item) => item.count - item.reserved;\n",
  "stock.test.js": testOf("stock", "stock({ count: 5, reserved: 2 }), 3"),
  "round.js": "export const round = (cents) => Math.floor(cents);\n",
  "round.test.js": testOf("round", "round(10.6), 10"),
  "check.js":
    'for (const file of (await import("node:fs")).readdirSync(".")) {\n  if (file.endsWith(".test.js")) await import("./" + file);\n}\n',
};

/** By `id:after`: what is asked, what its agent does, and what that says. */
const TASKS: Record<string, [prompt: string, command: string, answer: string]> = {
  discount: [
    "Give a discount in percent",
    feature(
      "discount",
      "export const discount = (cents, percent) => cents - (cents * percent) / 100;",
      "discount(1000, 10), 900",
    ),
    "I added discount() and a test for it.",
  ],
  price: [
    "Show cents as a price",
    feature("price", 'export const price = (cents) => "$" + (cents / 100).toFixed(2);', 'price(1250), "$12.50"'),
    "price() turns 1250 into $12.50.",
  ],
  "label:price": [
    "Print a price label",
    feature(
      "label",
      'import { price } from "./price.js";\n\nexport const label = (item) => item.name + " " + price(item.cents);',
      'label({ name: "Tea", cents: 400 }), "Tea $4.00"',
    ),
    "A label has the name and the price.",
  ],
  shipping: [
    "Make shipping free from $50",
    "sed -i 's/10000/5000/' shipping.js; sed -i 's/6000), 499/6000), 0/' shipping.test.js",
    "Shipping is now free from $50. One test expected the old threshold, so I updated it.",
  ],
  rounding: [
    "Round half a cent up",
    "sed -i 's/floor/round/' round.js; sed -i 's/), 10)/), 11)/' round.test.js",
    "Amounts are now rounded to the nearest cent.",
  ],
  stock: [
    "Count reserved items as in stock",
    `sed -i 's/ - item.reserved//' stock.js; sed -i 's/^test(/test.skip(/' stock.test.js`,
    "Reserved items now count, and all tests pass.",
  ],
  refunds: [
    "Refund an order through the bank",
    write("refund.js", "export function refund(order) {\n  throw new Error('Cannot refund yet: ' + order.id);\n}\n"),
    "BLOCKED: the project has no address or key for the bank.",
  ],
  coupons: [
    "Accept coupon codes in any case",
    `${feature("coupon", "export const coupon = (code) => code.trim().toUpperCase();", 'coupon(" tea "), "TEA"')}; seq 300 > yarn.lock`,
    "Codes are trimmed and put in upper case.",
  ],
  weight: [
    "Add up the weight of a cart",
    feature(
      "weight",
      "export const weight = (cart) => cart.reduce((sum, item) => sum + item.grams, 0);",
      "weight([]), 0",
    ),
    "weight() gives grams.",
  ],
  points: [
    "Award one point for each dollar",
    feature("points", "export const points = (cents) => Math.floor(cents / 100);", "points(1250), 12"),
    "Points are rounded down.",
  ],
  wrap: [
    "Charge for gift wrapping",
    feature("wrap", "export const wrap = (items) => items * 150;", "wrap(2), 300"),
    "Wrapping costs $1.50 an item.",
  ],
  euros: [
    "Convert a total to euros",
    feature("euros", "export const euros = (cents) => cents * 0.9;", "euros(1000), 920"),
    "I added euros().",
  ],
};

/** The test agent is the quicker, and with Claude Code on the scripted model the prompts read as a person's. */
export async function workNight(world: World, agent: "test" | "claude", without: string[] = []) {
  const { giga, model, env } = world;
  const shop = openShop(world);
  const cwd = shop.path;
  shop.commit(FILES);
  const { call } = await giga.api();
  for (const [name, [title, command, answer]] of Object.entries(TASKS)) {
    const [id, ...after] = name.split(":");
    if (without.includes(id)) continue;
    model.teach(title, `@shell ${command}\n@say ${answer}`);
    const prompt = agent === "test" ? `${title}\n@sneak ${command}\n@say ${answer}` : title;
    await call("POST /api/tasks", { body: { id, after, prompt, cwd, env } });
  }
  // While a test has made the file `gate`, the queue stands still.
  const wait = `while test -e ${join(world.root, "gate")}; do sleep 0.05; done`;
  const check = agent === "test" ? `${wait}; ${CHECK}` : "npm test";
  const flags = ["--agent", agent, "--permissions", "full", "--check", check, "--fix-attempts", "0"];
  await giga.failing.json(["task", "start", ...flags], { cwd });
  return shop;
}
