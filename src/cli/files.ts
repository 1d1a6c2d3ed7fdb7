import { createWriteStream, readFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { GigaError, whyOf } from "../core/errors.ts";
import { decodeUsersText, isFile } from "../core/files.ts";
import { say } from "../core/messages/say.ts";
import type { Cli } from "./context.ts";
import { oneLine } from "./terminal/text.ts";

/** Writes what a command made to the file that the user named. */
export async function saveOutput(path: string, content: string | Readable): Promise<void> {
  await pipeline(typeof content === "string" ? [content] : content, createWriteStream(path)).catch((error) => {
    throw new GigaError("invalid_input", say("cli.outputNotWritten", { path, cause: whyOf(error) }));
  });
}

export function readInput(path: string): string {
  if (isFile(path)) return decodeUsersText(path, readFileSync(path));
  throw new GigaError("not_found", say("cli.notFile", { path }));
}

/** Prints the text, or with a path writes it there and says so. */
export async function deliverText(cli: Cli, text: string, output: string | undefined): Promise<void> {
  if (!output) return cli.out.stdout.write(text);
  await saveOutput(output, text);
  cli.out.result({ output }, () => `Wrote ${oneLine(output)}.`);
}
