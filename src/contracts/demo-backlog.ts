interface DemoTask {
  id: string;
  prompt: string;
  after: string[];
  /** What the scripted agent writes. */
  files: Record<string, string>;
  /** What it writes when a failed check comes back to it. */
  repair?: Record<string, string>;
  /** What it claims, in the place of a list of its files. */
  answer?: string;
}

function testOf(name: string, call: string, expected: string): Record<string, string> {
  const lines = [
    'import assert from "node:assert";',
    `import { ${name} } from "./${name}.mjs";`,
    "",
    `assert.equal(${call}, ${expected});`,
  ];
  return { [`${name}.test.mjs`]: `${lines.join("\n")}\n` };
}

const tasks: DemoTask[] = [
  {
    id: "discount",
    prompt: "Add a discount in percent",
    after: [],
    files: {
      "discount.mjs": "export const discount = (cents, percent) => cents - (cents * percent) / 100;\n",
      ...testOf("discount", "discount(2000, 10)", "1800"),
    },
  },
  {
    id: "price",
    prompt: "Show cents as a price",
    after: [],
    files: {
      "price.mjs": 'export const price = (cents) => "$" + cents / 100;\n',
      ...testOf("price", "price(1850)", '"$18.50"'),
    },
    repair: { "price.mjs": 'export const price = (cents) => "$" + (cents / 100).toFixed(2);\n' },
  },
  {
    id: "offer",
    prompt: "Show the price after a discount",
    after: ["discount", "price"],
    files: {
      "offer.mjs": `import { discount } from "./discount.mjs";
import { price } from "./price.mjs";

export const offer = (cents, percent) => "Now " + price(discount(cents, percent));
`,
      ...testOf("offer", "offer(2000, 10)", '"Now $18.00"'),
    },
  },
  {
    id: "shipping",
    prompt: "Add shipping to the total",
    after: [],
    files: { "total.mjs": "export const total = (prices) => prices.reduce((sum, cents) => sum + cents, 499);\n" },
  },
  {
    id: "tax",
    prompt: "Add tax to the total",
    after: [],
    files: {
      "total.mjs": "export const total = (prices) => prices.reduce((sum, cents) => sum + cents, 0) * 1.2;\n",
      ...testOf("total", "total([400, 500]) > 0", "true"),
    },
    answer: "The total now has tax, and all tests pass.",
  },
  { id: "free-shipping", prompt: "Make shipping free above $50", after: ["shipping"], files: {} },
];

/** The scratch project of `giga demo --backlog`, and what the scripted agent makes of each task. */
export const DEMO_BACKLOG = {
  tasks,
  check: "node check.mjs",
  files: {
    "total.mjs": "export const total = (prices) => prices.reduce((sum, cents) => sum + cents, 0);\n",
    ...testOf("total", "total([400, 500])", "900"),
    "check.mjs": `import { readdirSync } from "node:fs";

for (const name of readdirSync(".")) {
  if (name.endsWith(".test.mjs")) await import("./" + name);
}
console.log("All tests passed.");
`,
  },
};
