import type { Command } from "commander";
import type { Cli } from "./context.ts";

/** Adds a command's arguments, options and action. */
export type Define = (command: Command, cli: Cli) => void;

export interface Entry {
  summary: string;
  load(): Promise<Define>;
}

export function entry<Name extends string>(
  summary: string,
  module: () => Promise<Record<NoInfer<Name>, Define>>,
  name: Name,
): Entry {
  return { summary, load: async () => (await module())[name] };
}
