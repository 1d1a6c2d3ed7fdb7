import { createWriteStream, readFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { GigaError, messageOf } from "../core/errors.ts";
import { decodeUsersText, isFile } from "../core/files.ts";
import type { Cli } from "./context.ts";
import { oneLine } from "./terminal/text.ts";

/** Writes what a command made to the file that the user named. */
export async function saveOutput(path: string, content: string | Readable): Promise<void> {
  await pipeline(typeof content === "string" ? [content] : content, createWriteStream(path)).catch((error) => {
    throw new GigaError("invalid_input", {
      message: `${path} could not be written: ${messageOf(error)}`,
      remedy: "Choose another --output.",
    });
  });
}

export function readInput(path: string): string {
  if (isFile(path)) return decodeUsersText(path, readFileSync(path));
  throw new GigaError("not_found", { message: `${path} is not a file.`, remedy: "Give the path of one that exists." });
}

/** Prints the text, or with a path writes it there and says so. */
export async function deliverText(cli: Cli, text: string, output: string | undefined): Promise<void> {
  if (!output) return cli.out.stdout.write(text);
  await saveOutput(output, text);
  cli.out.result({ output }, () => `Wrote ${oneLine(output)}.`);
}
