const bug = "sum + item.price,";

/** The scratch project of `giga demo`, and the fix that the scripted agent knows. */
export const DEMO = {
  prompt: "The basket total is wrong. Fix it.",
  file: "basket.mjs",
  test: "basket.test.mjs",
  check: "node basket.test.mjs",
  bug,
  fix: "sum + item.price * item.quantity,",
  files: {
    "basket.mjs": `export function total(basket) {
  return basket.reduce((sum, item) => ${bug} 0);
}
`,
    "basket.test.mjs": `import { total } from "./basket.mjs";

const result = total([{ price: 4, quantity: 3 }, { price: 5, quantity: 1 }]);
console.log(result === 17 ? "ok: the total is 17" : \`wrong: the total is \${result}, not 17\`);
process.exitCode = result === 17 ? 0 : 1;
`,
  },
} as const;
