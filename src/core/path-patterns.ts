import { expand } from "brace-expansion";
import ignore from "ignore";

/** Tests a relative path against patterns that read as in `.gitignore`. They may also have `{a,b}`, and none is a comment or an exception. */
export function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  const lines = patterns
    .flatMap((pattern) => expand(pattern))
    .map((pattern) => pattern.replace(/^\.\//, "/").replace(/^[#!]/, "\\$&"));
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
  return (path) => path !== "" && matcher.ignores(path);
}
