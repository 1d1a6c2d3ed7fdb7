import type { MessageKey } from "../translate.ts";

/** Where the Cockpit does what a command would. A place in a session gives only the query of that session's page. */
export interface Place {
  label: MessageKey;
  href: string;
  /** The session or run that the command names. */
  id?: string | undefined;
}

const settings = (section: "project" | "storage" | "doctor" | "agents" | "models" | "tools" | "permissions" | "team") =>
  ({ label: section, href: `/settings?section=${section}` }) as const;

const PLACES: [command: RegExp, place: Place][] = [
  [/^(project|init|memory)\b/, settings("project")],
  [/^(clean|backup create)\b/, settings("storage")],
  [/^doctor$/, settings("doctor")],
  [/^harness\b/, settings("agents")],
  [/^(provider|gateway|account list)\b/, settings("models")],
  [/^(mcp|skill (?!new))/, settings("tools")],
  [/^rule\b/, settings("permissions")],
  [/^(worker (list|revoke)|team|settings set cluster)\b/, settings("team")],
  [/^settings\b/, { label: "settings", href: "/settings" }],
  [/^(plugin|integration (source|sync))\b/, { label: "sources", href: "/integrations?section=sources" }],
  [/^integration\b/, { label: "installed", href: "/integrations?section=installed" }],
  [/^(ps|session list)\b/, { label: "runs", href: "/runs" }],
  [/^(inbox|approve|deny|answer)\b/, { label: "inbox", href: "/inbox" }],
  [/^task\b/, { label: "tasks", href: "/tasks" }],
  [/^landing\b/, { label: "tasks.queue", href: "/tasks?section=queue" }],
  [/^schedule\b/, { label: "schedules", href: "/automation?section=schedules" }],
  [/^arena\b/, { label: "arena", href: "/automation?section=arena" }],
  [/^eval\b/, { label: "evals", href: "/automation?section=evals" }],
  [/^workflow\b/, { label: "workflows", href: "/automation" }],
  [/^diff\b/, { label: "tab.changes", href: "?tab=changes" }],
  [/^check\b/, { label: "tab.checks", href: "?tab=checks" }],
  [/^preview\b/, { label: "tab.preview", href: "?tab=preview" }],
  [/^terminal\b/, { label: "terminal", href: "?terminal=true" }],
  [
    /^(logs(?! --raw)|run .*--(continue|session)|retry|wait|cancel|steer|apply|commit|push|pr|discard|rewind|handoff|land|session)\b/,
    { label: "run.open", href: "?" },
  ],
];

const BETWEEN_SENTENCES = /(?<=[.!?]) (?=[A-ZА-Я`])/;
// What such a sentence asks for can be done only there.
const NEEDS_TERMINAL = /in a terminal|terminal's environment|терминал[ае]/;

function placesIn(sentence: string): Place[] {
  if (NEEDS_TERMINAL.test(sentence)) return [];
  return Array.from(sentence.matchAll(/`giga ([^`]+)`/g)).flatMap(([, command = ""]) => {
    const place = PLACES.find(([pattern]) => pattern.test(command))?.[1];
    return place ? { ...place, id: /\b(ses|run)_\w+/.exec(command)?.[0] } : [];
  });
}

/** Takes the sentences that send a reader to the command line out of a remedy, and gives the pages to offer instead. */
export function withoutCommands(remedy: string): { text: string; places: Place[] } {
  const sentences = remedy.split(BETWEEN_SENTENCES).map((text) => ({ text, places: placesIn(text) }));
  const places = new Map(
    sentences.flatMap((sentence) => sentence.places).map((place) => [place.href + place.id, place]),
  );
  const kept = sentences.filter((sentence) => sentence.places.length === 0);
  return { text: kept.map(({ text }) => text).join(" "), places: [...places.values()] };
}
