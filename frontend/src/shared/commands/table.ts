import { useLayoutEffect, useRef } from "react";
import { createStore } from "../lib/store.ts";
import { hasLostField } from "./slips.ts";

export interface UiCommand {
  label: string;
  /** Such as `mod+K`, `shift+Slash` or `J`. A letter names the key's place, so any layout works. */
  keys?: string;
  /** Holding its key down does it again. */
  repeats?: boolean;
  run(): void;
}

/** What the mounted views offer now. Shortcuts, the palette and the help all read this. */
export const commandTable = createStore<{ current: UiCommand[] }[]>([]);

export const availableCommands = (): UiCommand[] => commandTable.get().flatMap(({ current }) => current);

export function useCommands(commands: (UiCommand | false | undefined)[]): void {
  const entry = useRef<UiCommand[]>([]);
  // Before the paint, so that a key never acts on what was shown a moment ago.
  useLayoutEffect(() => {
    entry.current = commands.flatMap((command) => command || []);
  });
  useLayoutEffect(() => {
    commandTable.set([...commandTable.get(), entry]);
    return () => commandTable.set(commandTable.get().filter((other) => other !== entry));
  }, []);
}

export const focusComposer = (): void => document.querySelector<HTMLElement>("[data-composer]")?.focus();

export function runShortcut(event: globalThis.KeyboardEvent): void {
  const mod = event.metaKey || event.ctrlKey;
  const typing =
    event.target instanceof Element &&
    event.target.closest("input:not([type=checkbox]), textarea, select, dialog, [role=menu], [data-text-field]");
  if (event.isComposing || event.altKey || event.defaultPrevented || (typing && !mod)) return;
  if (!mod && event.key.length === 1 && hasLostField()) return focusComposer();
  const keys = `${mod ? "mod+" : ""}${event.shiftKey ? "shift+" : ""}${event.code.replace(/^(Key|Digit)/, "")}`;
  const command = availableCommands().findLast((candidate) => candidate.keys === keys);
  if (!command) return;
  event.preventDefault();
  if (command.repeats || !event.repeat) command.run();
}

const KEY_NAMES: Record<string, string> = { "shift+Slash": "?", Slash: "/", Comma: ",", Period: ".", Backquote: "`" };

export function showKeys(keys: string): string {
  const mod = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl ";
  const rest = keys.replace("mod+", "");
  return (keys === rest ? "" : mod) + (KEY_NAMES[rest] ?? rest.replace("shift+", "⇧"));
}
