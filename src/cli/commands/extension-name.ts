import { InvalidArgumentError } from "commander";
import { ExtensionName } from "../../contracts/extensions.ts";

export function extensionName(text: string): string {
  const [issue] = ExtensionName.safeParse(text).error?.issues ?? [];
  if (issue) throw new InvalidArgumentError(`It ${issue.message}.`);
  return text;
}
