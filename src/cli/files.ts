import { createWriteStream, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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

/** Writes these files into a folder that does not exist yet. */
export function writeNewFolder(folder: string, files: Record<string, string>): void {
  if (existsSync(folder)) throw new GigaError("conflict", say("cli.folderExists", { folder }));
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}
