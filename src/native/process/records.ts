import * as z from "zod";
import { readTextIfPresent } from "../../core/files.ts";
import { idRange, theOnly } from "../../core/ids.ts";
import { parseJson } from "../../core/json-codec.ts";
import { openJsonStore } from "../../core/json-store.ts";
import { say } from "../../core/messages/say.ts";
import { type NativeDeps, Terminal } from "../models.ts";

const MAX_ENDED = 20;

export interface TerminalRecords {
  list(): Terminal[];
  running(): Terminal[];
  get(typed: string): Terminal;
  save(terminal: Terminal): void;
}

/** Kept in memory too, so that neither a full disk nor a damaged file takes a terminal away. */
export function openTerminalRecords({ folder, logger }: NativeDeps, onDropped: (id: string) => void): TerminalRecords {
  const store = openJsonStore(folder.terminals, z.array(Terminal), []);
  let records = z.array(Terminal).safeParse(parseJson(readTextIfPresent(folder.terminals) ?? "")).data ?? [];

  function save(terminal: Terminal): void {
    const all = [...records.filter(({ id }) => id !== terminal.id), terminal];
    const dropped = all.filter(({ status }) => status !== "running").slice(0, -MAX_ENDED);
    for (const { id } of dropped) onDropped(id);
    records = all.filter((one) => !dropped.includes(one));
    try {
      store.write(records);
    } catch (error) {
      logger.error("Could not record a terminal", error);
    }
  }

  function get(typed: string): Terminal {
    const matches = records.filter(({ id }) => id.startsWith(idRange("term", typed)[0]));
    return theOnly(matches, (isAmbiguous) => say("native.unknownTerminal", { typed, isAmbiguous }));
  }

  return {
    save,
    get,
    list: () => records.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt)),
    running: () => records.filter(({ status }) => status === "running"),
  };
}
