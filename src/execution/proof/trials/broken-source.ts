import { matcherOf } from "../../../core/path-patterns.ts";
import type { TreeEntry, Trees } from "../../../projects/api.ts";
import { definesCheck } from "../reading/definitions.ts";
import type { Criteria } from "../reading/suite.ts";

const SOURCE_FILES = [
  "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}",
  "*.{py,rb,php,pl,lua,ex,exs,erl,clj,hs,ml,r,jl,dart}",
  "*.{c,cc,cpp,cxx,h,hpp,m,mm,go,rs,zig,swift,java,kt,scala,cs,fs}",
];
// A tool's settings are often written as code, and breaking those would fail any check.
const SETTINGS_AS_CODE = ["*.config.*", ".*", "setup.py", "build.rs", "mix.exs", "conf.py"];
/** No language reads this. */
const NOT_CODE = ")]} This file was made unreadable, to see whether the checks notice. `'\"\n";
const MAX_FILES = 1000;

/** The tree with the source among these files made unreadable as code. Gives nothing if none of them is source. */
export async function withBrokenSource(
  trees: Trees,
  tree: string,
  files: readonly TreeEntry[],
  { testFiles, checks }: Criteria,
): Promise<string | undefined> {
  const isCode = matcherOf(SOURCE_FILES);
  const isSpared = matcherOf([...testFiles, ...SETTINGS_AS_CODE]);
  const isCheck = definesCheck(checks);
  const source = files.filter(
    ({ path, mode }) => mode.startsWith("100") && isCode(path) && !isSpared(path) && !isCheck(path),
  );
  if (source.length === 0) return undefined;
  const object = await trees.blob(NOT_CODE);
  const stride = Math.ceil(source.length / MAX_FILES);
  const broken = source.filter((_, index) => index % stride === 0).map(({ path, mode }) => ({ path, mode, object }));
  return trees.with(tree, broken);
}
