import { InvalidArgumentError } from "commander";
import { ExtensionName } from "../../contracts/extensions.ts";
import { complaintOf } from "../../core/problems.ts";

export function extensionName(text: string): string {
  const [issue] = ExtensionName.safeParse(text).error?.issues ?? [];
  if (issue) throw new InvalidArgumentError(`It ${complaintOf(issue).message}.`);
  return text;
}
