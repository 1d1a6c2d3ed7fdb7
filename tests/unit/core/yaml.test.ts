import { expect, test } from "vitest";
import * as z from "zod";
import { WORKFLOWS } from "../../../src/automation/workflows/definition.ts";
import { parseYaml } from "../../../src/core/yaml.ts";

const read = (text) => parseYaml("a.yaml", text, z.strictObject({ a: z.string(), b: z.number() }));

test.for(["\n", "\r\n", "\r"])("lines may end with %j", async (end) => {
  expect(await read(`a: one\u00a0two${end}b: 2${end}`)).toEqual({ a: "one\u00a0two", b: 2 });
});

test("a no-break space after a key is named", async () => {
  await expect(read("a: one\nb:\u00a02\n")).rejects.toThrow("a.yaml:2: this has a no-break space");
});

const workflow = (text) =>
  parseYaml(
    "w.yaml",
    text,
    WORKFLOWS.schema(() => []),
  );
const STEPS = "steps:\n  - id: a\n    run: make all\n";
const lines = (length, line) => Array.from({ length }, (_, index) => line(index)).join("\n");

test.for([
  ["a Markdown fence", `\`\`\`yaml\n${STEPS}\`\`\`\n`, ":1: this is a Markdown code fence"],
  ["a fence under a line of prose", `Here it is:\n\n\`\`\`\n${STEPS}\`\`\`\n`, ":3: this is a Markdown code fence"],
  [
    "a no-break space in a command",
    STEPS.replace("make ", "make\u00a0"),
    ":3: steps.0.run: this command has a no-break",
  ],
  ["a required field that is empty", "description: x\nsteps:\n", ":2: steps: is empty"],
  ["a key that is given twice", `${STEPS}    run: other\n`, ":4: run is given twice"],
  ["an unquoted glob", STEPS.replace("make all", "*.sh"), ":3: *.sh refers to no finished anchor"],
  ["an alias inside its own anchor", "steps: &all [*all]", ":1: *all refers to no finished anchor"],
  ["a merge of what is no mapping", "<<: 1", ":1: Merge sources must be maps"],
  [
    "aliases of aliases",
    `a0: &a0 x\n${lines(12, (n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`)}`,
    ":8: with its aliases written out, this is longer than 4,000,000 characters",
  ],
  ["20,000 keys", lines(20_000, (n) => `key${n}: 1`), ":1001: a mapping can have at most 1,000 keys"],
  ["deep nesting", `steps: ${"[".repeat(60)}${"]".repeat(60)}`, ":1: this is nested more than 50 deep"],
  ["a huge file", `#${"x".repeat(4_000_000)}`, ":1: a file can have at most 4,000,000 characters"],
])("%s is refused by name", async ([, text, message]) => {
  await expect(workflow(text)).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringContaining(`w.yaml${message}`),
  });
});

test("an empty optional field counts as left out, and an empty input is still an input", async () => {
  const untidy = `description:\ninputs:\n  a:\n  b:\n    description:\n${STEPS}    needs:\n`;

  expect(await workflow(untidy)).toEqual(await workflow(`inputs: { a: , b: {} }\n${STEPS}`));
});

test("a no-break space in quotes, and a fence in a prompt, are text", async () => {
  const { steps } = await workflow(
    "steps:\n  - { id: a, run: grep 'a\u00a0b' }\n  - id: b\n    prompt: |\n      ```\n",
  );

  expect([steps[0].run, steps[1].prompt.trim()]).toEqual(["grep 'a\u00a0b'", "```"]);
});

test("one anchor serves hundreds of aliases and merges", async () => {
  const text = `- &first { a: 1 }\n${lines(500, (n) => `- { <<: *first, b: ${n} }`)}`;

  expect((await parseYaml("a.yaml", text, z.array(z.unknown()))).at(-1)).toEqual({ a: 1, b: 499 });
});
