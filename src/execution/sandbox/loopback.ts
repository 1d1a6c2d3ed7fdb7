import { readFile } from "node:fs/promises";
import type { Address } from "./models.ts";

const LISTENING = "0A";
// A process without privileges cannot listen below this, also in a network of its own.
const FIRST_OPEN_PORT = 1024;

/** The loopback addresses that a listener answers at, by the hexadecimal address that the kernel lists. */
function hostsOf(listed: string): string[] {
  if (/^0{32}$/.test(listed)) return ["127.0.0.1", "::1"];
  if (/^0{24}01000000$/.test(listed)) return ["::1"];
  return /^(0{8}|(0{16}FFFF0000)?0100007F)$/.test(listed) ? ["127.0.0.1"] : [];
}

export function listenersIn(table: string): Address[] {
  return table.split("\n").flatMap((line) => {
    const [, local = "", , state] = line.trim().split(/\s+/);
    const [listed = "", port = ""] = local.split(":");
    return state === LISTENING ? hostsOf(listed).map((host) => ({ host, port: Number.parseInt(port, 16) })) : [];
  });
}

/** Where something on this Linux machine can be reached over loopback now, plus the named ports. */
export async function loopbackAddresses(namedPorts: readonly number[]): Promise<Address[]> {
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "utf8").catch(() => "")),
  );
  const named = namedPorts.map((port) => ({ host: "127.0.0.1", port }));
  const all = [...listenersIn(tables.join("\n")), ...named].filter(({ port }) => port >= FIRST_OPEN_PORT);
  return [...new Map(all.map((address) => [`${address.host} ${address.port}`, address])).values()];
}
