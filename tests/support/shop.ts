// The sample project of the guides, and what the scripted model does for each prompt in them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createRepository } from "./repository.ts";
import type { World } from "./world.ts";

const SHOP = join(import.meta.dirname, "../../examples/shop");

const tool = (name: string, input: object) => `@tool ${name} ${JSON.stringify(input)}`;

const edit = (file_path: string, old_string: string, new_string: string) => [
  tool("Read", { file_path }),
  tool("Edit", { file_path, old_string, new_string }),
];

const testFile = (name: string, claim: string) => `import { equal } from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "./${name}.js";

test("${name}", () => equal(${claim}));
`;

const addFunction = (name: string, source: string, claim: string) => [
  tool("Write", { file_path: `${name}.js`, content: `${source}\n` }),
  tool("Write", { file_path: `${name}.test.js`, content: testFile(name, claim) }),
  `@say I added ${name}() and a test for it.`,
];

const fixTotal = edit("cart.js", "sum + item.cents,", "sum + item.cents * item.quantity,");

const planned = (id: string, title: string, more = "") =>
  `@say - {id: ${id}, title: ${title}, checks: node ${id}.test.js${more}}`;

const SCRIPTS = {
  "Review a change that another agent has made": ["@say ```json", '@say {"done": true}', "@say ```"],
  "Customers need a bill in dollars": [
    "@say The bill needs the formatting. The rest is independent.",
    "@say ```yaml",
    "@say tasks:",
    planned("discount", "Add a percentage discount"),
    planned("format", "Format cents as dollars"),
    planned("bill", "Print a bill for a cart", ", after: format"),
    planned("tax", "Charge sales tax"),
    "@say ```",
  ],
  "The total ignores quantities": [...fixTotal, "@say The total now multiplies each price by its quantity."],
  "Add a test for that": [
    ...edit(
      "cart.test.js",
      "0);\n});",
      '0);\n});\n\ntest("quantities count", () => {\n  equal(total([{ cents: 400, quantity: 3 }]), 1200);\n});',
    ),
    "@shell npm test",
    "@say I added a test, and it passes.",
  ],
  "Add a percentage discount": addFunction(
    "discount",
    "export const discount = (cents, percent) => Math.round(cents * (1 - percent / 100));",
    "discount(1000, 10), 900",
  ),
  "Format cents as dollars": addFunction(
    "format",
    'export const format = (cents) => "$" + (cents / 100).toFixed(2);',
    'format(1250), "$12.50"',
  ),
  "Print a bill for a cart": addFunction(
    "bill",
    'import { total } from "./cart.js";\nimport { format } from "./format.js";\n\nexport const bill = (cart) => "Total: " + format(total(cart));',
    'bill([]), "Total: $0.00"',
  ),
  "Use 8 percent": addFunction("tax", "export const tax = (cents) => Math.round(cents * 0.08);", "tax(1000), 80"),
  "Charge sales tax": ["@say Which rate should I use? The project names none."],
};

/** A repository of the sample project, in which Claude Code can do what the guides ask. */
export function openShop({ root, env, model }: World) {
  for (const [words, script] of Object.entries(SCRIPTS)) model.teach(words, script.join("\n"));
  const files = readdirSync(SHOP).map((name) => [name, readFileSync(join(SHOP, name))]);
  return createRepository(join(root, "shop"), env, Object.fromEntries(files));
}
