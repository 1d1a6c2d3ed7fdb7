import { join } from "node:path";
import type { AgentHome } from "../../contracts/sandbox.ts";
import { isInside } from "../../core/paths.ts";
import type { Grant, Layout } from "./models.ts";

// Users and groups, logs, notifications, and the judge of certificates.
const SERVICES = [
  "com.apple.bsd.dirhelper",
  "com.apple.logd",
  "com.apple.system.logger",
  "com.apple.system.notification_center",
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.trustd.agent",
];
/** Only for an agent, whose login may be there. */
const KEYCHAIN_SERVICES = ["com.apple.SecurityServer", "com.apple.securityd.xpc"];

// Names and sizes can be seen everywhere, since a program passes through hidden folders on the way to its files.
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-shm ipc-posix-sem pseudo-tty)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow user-preference-read (preference-domain "kCFPreferencesAnyApplication"))
(allow process-info* signal (target same-sandbox))
(allow file-read-metadata)
(allow file-read-data (literal "/"))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow system-socket (socket-domain AF_UNIX))`;

const READ = "file-read-data file-read-xattr file-map-executable";

const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** A rule, and the length of the path that it is about. */
type RankedRule = [depth: number, rule: string];

function rulesFor({ path, access, standIn, except = [] }: Grant): RankedRule[] {
  // Seatbelt cannot show one file in the place of another, so the real one stays as it is.
  if (standIn && access === "write") return rulesFor({ path, access: "read" });
  const where = `(subpath ${quoted(path)})`;
  const rules = {
    write: `(allow ${READ} file-write* ${where})`,
    read: `(allow ${READ} ${where}) (deny file-write* ${where})`,
    hidden: `(deny ${READ} file-write* ${where})`,
  };
  return [
    [path.length, rules[access]],
    ...except.flatMap((name) => rulesFor({ path: join(path, name), access: "hidden" })),
  ];
}

/** A folder cannot have a private side either, so an agent's working files are its real ones. They match by prefix. */
function rulesForHome(home: AgentHome): RankedRule[] {
  const working = home.private.map((start): RankedRule => {
    const prefix = `${home.path}/${start}`;
    return [prefix.length, `(allow ${READ} file-write* (regex ${quoted(`^${prefix.replace(/[^\w/-]/g, "\\$&")}`)}))`];
  });
  const readable = [home.path, ...Object.values(home.copies ?? {})];
  return [...readable.flatMap((path) => rulesFor({ path, access: "read" })), ...working];
}

/** In a profile the last rule that matches wins, so the deepest paths come last. */
export function seatbeltProfile(layout: Layout, temporary: string, ports: readonly number[]): string {
  const isAgent = layout.agentHomes.length > 0;
  const keychain: Grant[] = isAgent ? [{ path: join(layout.home.path, "Library", "Keychains"), access: "read" }] : [];
  const services = [...SERVICES, ...(isAgent ? KEYCHAIN_SERVICES : [])].map((name) => `(global-name "${name}")`);
  // The private home is used where it is.
  const grants = layout.grants.filter(({ standIn }) => !standIn || !isInside(layout.home.folder, standIn));
  const files = [
    ...[...grants, ...keychain].flatMap(rulesFor),
    ...layout.agentHomes.flatMap(rulesForHome),
    ...layout.agentState.flatMap(rulesFor),
    ...rulesFor({ path: temporary, access: "write" }),
  ];
  const ownSockets = `(subpath ${quoted(temporary)})`;
  return [
    BASE,
    `(allow mach-lookup ${services.join(" ")})`,
    ...files.sort(([one], [other]) => one - other).map(([, rule]) => rule),
    `(allow network-bind network-inbound (local unix-socket ${ownSockets}))`,
    `(allow network-outbound (remote unix-socket ${ownSockets}))`,
    ...layout.sockets.map((path) => `(allow network-outbound (remote unix-socket (path-literal ${quoted(path)})))`),
    ...ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`),
  ].join("\n");
}
