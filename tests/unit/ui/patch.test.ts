import { expect, test } from "vitest";
import { patchRows } from "../../../frontend/src/widgets/inspector/diff/patch.ts";
import { changedWords } from "../../../frontend/src/widgets/inspector/diff/words.ts";
import { followLine } from "../../../src/review/comments.ts";

const PATCH =
  "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -4,4 +4,4 @@\n same\n--- a\n-b\n+c\n same\n+d\n\\ No newline at end of file\n";
const numbers = (split) =>
  patchRows(PATCH, split).flatMap((row) =>
    row.kind === "line" ? `${row.left?.before ?? "_"} ${row.right?.after ?? "_"}` : [],
  );

test("a patch's lines are numbered, and paired when split", () => {
  expect(numbers(false)).toEqual(["4 4", "5 _", "6 _", "_ 5", "7 6", "_ 7"]);
  expect(numbers(true)).toEqual(["4 4", "5 5", "6 _", "7 6", "_ 7"]);
});

test.for([
  ["only the ending changes", "-a\n+a\r\n", [undefined, "crlf"]],
  ["the final newline goes", "-a\n+a\n\\ No newline at end of file\n", [undefined, "none"]],
  ["the whole file has CRLF", "-a\r\n+b\r\n", [undefined, undefined]],
])("a line's end is marked only where it is part of the change: %s", ([_, lines, endings]) => {
  const [, row] = patchRows(`diff --git a/f b/f\n@@ -1 +1 @@\n${lines}`, true);

  expect([row.left.ending, row.right.ending]).toEqual(endings);
});

test.for([
  ["a number", "const limit = 100;", "const limit = 50;", ["100"], ["50"]],
  ["neighbouring words", "let a = one two;", "let a = three four;", ["one two"], ["three four"]],
  ["Cyrillic", "цена в рублях", "цена в копейках", ["рублях"], ["копейках"]],
  ["a whole new line", "return total(cart);", "// nothing like it", [], []],
])("a changed line marks the words that changed: %s", ([_, before, after, ...expected]) => {
  const [, removed, added] = patchRows(`@@ -1 +1 @@\n-${before}\n+${after}\n`, false);
  const marks = ({ text, other }) => changedWords(text, other).map((span) => text.slice(...span));

  expect([marks(removed.left), marks(added.right)]).toEqual(expected);
});

test("a comment follows its line through a patch", () => {
  const places = [2, 4, 5, 7, 20].map((line) => followLine(PATCH.replace("+d\n", ""), line));

  expect(places.map(({ line, isOutdated }) => (isOutdated ? -line : line))).toEqual([2, 4, -5, 6, 19]);
});
