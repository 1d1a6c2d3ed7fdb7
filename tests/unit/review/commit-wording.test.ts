import { expect, test } from "vitest";
import { withoutRepeats, withSubject, wordCommit } from "../../../src/review/landing/admission/wording.ts";
import { wholeTitleFrom } from "../../../src/sessions/titles.ts";

const word = (given) => wordCommit({ title: "Sort", commits: [], summaries: [], answers: [], refused: [], ...given });
const OWN = "feat: sort orders\n\nBy date,\n  newest first.\n\nRefs: 12\nCo-authored-by: A <a@example.com>";
const proposal = (message) => `Here it is.\n\n\`\`\`commit\n${message}\n\`\`\``;

test.for([
  ["its one commit, as it is", { commits: [OWN], summaries: ["I sorted them."] }, OWN],
  [
    "several commits, with the trailers last",
    { commits: [OWN, "fixup! feat: sort orders", "test: cover ties\n\nRefs: 12\nBREAKING CHANGE: a\n b"] },
    "feat: sort orders\n\nBy date,\n  newest first.\n\n* test: cover ties\n\nRefs: 12\nCo-authored-by: A <a@example.com>\nBREAKING CHANGE: a\n b",
  ],
  ["the title and the summary", { summaries: ["I sorted them.", "Done."] }, "Sort\n\nI sorted them."],
  [
    "a summary in Markdown",
    { summaries: [`## Changes\r\n---\r\n- ${"word ".repeat(16)}\n\n\n\`\`\`sh\n# make\n\`\`\``] },
    `Sort\n\nChanges\n- ${"word ".repeat(14).trim()}\n  word word\n\n    # make`,
  ],
  ["a commit that follows a refused one", { commits: ["wip", "feat: sort"], refused: ["wip"] }, "feat: sort"],
  ["the latest proposal", { commits: ["wip"], answers: ["a", "feat: b\n\nWhy."].map(proposal) }, "feat: b\n\nWhy."],
  ["a commit after a refused proposal", { commits: [OWN], answers: [proposal("a")], refused: ["a"] }, OWN],
  [
    "a proposal that mends only the body",
    { commits: [OWN], answers: [proposal("feat: sort orders")], refused: ["feat: sort orders"] },
    "feat: sort orders",
  ],
])("the message is %s", ([, material, wanted]) => {
  expect(word(material)).toBe(wanted);
});

test("a person's title replaces only the subject, and a huge body keeps its trailers", () => {
  expect(withSubject(OWN, "fix: a\nb")).toBe(OWN.replace("feat: sort orders", "fix: a b"));
  expect(word({ commits: [`a\n\n${"b".repeat(200_000)}\n\nRefs: 1`] })).toMatch(/^a\n\nb{15996}…\n\nRefs: 1$/);
});

test("a hook can add a trailer or take one out, and adds none twice", () => {
  const left = [`${OWN}\n\nRefs: 12`, `${OWN}\nRefs: 13`, "feat: sort orders"];
  expect(left.map((message) => withoutRepeats(OWN, message))).toEqual([OWN, left[1], left[2]]);
});

test("a title is the whole first line, or the first sentence of a paragraph", () => {
  const line = "Make the exporter quote every field that holds a comma, a quote or a line break";
  expect(wholeTitleFrom(`# ${line}\nMore`)).toBe(line);
  expect(wholeTitleFrom(`${line}. ${"It matters. ".repeat(20)}`)).toBe(line);
});
