import { joinFields } from "./paths.ts";
import type { Git } from "./runner.ts";

const LOCK_FILE =
  /(\.lock|\.lockfile|[-.]lock\.(json|yaml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;
const BUILT_FILE = /\.(min\.(js|css)|(js|css)\.map|pb\.go)$|_pb2(_grpc)?\.py$/;

/** The attribute is read from the checkout, so a change cannot mark its own files. */
export async function isGenerated(git: Git, path: string): Promise<boolean> {
  const input = joinFields([path]);
  const [, , value = "unspecified"] = await git.fields(["check-attr", "-z", "--stdin", "linguist-generated"], {
    input,
  });
  if (value !== "unspecified") return value === "set" || value === "true";
  return LOCK_FILE.test(path) || BUILT_FILE.test(path);
}
