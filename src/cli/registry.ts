import type { Command } from "commander";
import type { Cli } from "./context.ts";

/** Adds a command's arguments, options and action. */
export type Define = (command: Command, cli: Cli) => void;

/** The same, for a command that describes the others. */
export type DefineReflective = (
  command: Command,
  cli: Cli,
  program: (wanted: (name: string) => boolean) => Promise<Command>,
) => void;

export interface Entry {
  summary: string;
  load(): Promise<DefineReflective>;
}

export function entry<Name extends string>(
  summary: string,
  module: () => Promise<Record<NoInfer<Name>, DefineReflective>>,
  name: Name,
): Entry {
  return { summary, load: async () => (await module())[name] };
}
