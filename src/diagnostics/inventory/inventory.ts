import type * as z from "zod";
import { EVENT_DATA } from "../../contracts/events.ts";
import { ChangedFile, Run, RunSettings, Usage } from "../../contracts/execution.ts";
import { Action, Decision } from "../../contracts/permissions.ts";
import { ErrorDetail } from "../../contracts/serialization.ts";
import { countOf } from "../../core/text.ts";
import { Session } from "../../sessions/api.ts";
import { createShaper } from "./shapes.ts";

export interface Item {
  name: string;
  summary: string;
  shape: string[];
  /** Only the Cockpit needs it, and it can change in any release. */
  internal?: true | undefined;
}

export type Inventory = Record<"commands" | "routes" | "events" | "types" | "exports", Item[]>;

interface Sources {
  commands: Item[];
  routes: {
    method: string;
    path: string;
    definition: { summary: string; internal?: true; query?: z.ZodType; body?: z.ZodType; reply: z.ZodType };
  }[];
  library: Record<string, unknown>;
}

const TYPES = { Run, RunSettings, Session, Usage, Action, Decision, ChangedFile, ErrorDetail };

export function inventoryOf({ commands, routes, library }: Sources): Inventory {
  const shape = createShaper(TYPES);
  const shaped = (schemas: Record<string, z.ZodType>): Item[] =>
    Object.entries(schemas).map(([name, type]) => ({ name, summary: "", shape: shape(type, "") }));
  return {
    commands,
    routes: routes.map(({ method, path, definition: { summary, internal, query, body, reply } }) => ({
      name: `${method} ${path}`,
      summary,
      internal,
      shape: [...shape(query, "query", "input"), ...shape(body, "body", "input"), ...shape(reply, "reply")],
    })),
    events: shaped(EVENT_DATA),
    types: shaped(TYPES),
    exports: Object.entries(library).map(([name, value]) => ({
      name,
      summary: "",
      shape: [typeof value === "function" ? `function of ${countOf(value.length, "argument")}` : typeof value],
    })),
  };
}

export function renderInventory({ commands, routes, events, exports }: Inventory): string {
  const fields = (shape: string[]): string => [...new Set(shape.map((fact) => /\w+/.exec(fact)?.[0]))].join(", ");
  const usage = (shape: string[]): string => shape.map((part) => part.replace(/^-\w, /, "")).join(" ");
  const section = (title: string, lines: string[]): string =>
    `## ${title}\n\n${lines.map((line) => `- ${line}`).join("\n")}`;
  return [
    "# Reference\n\nMade by `giga inventory`. `giga help COMMAND` explains each option, and `/openapi.json` each field.",
    "A route that is marked as internal serves the Cockpit, and can change in any release.",
    section(
      "Commands",
      commands.map(({ name, summary, shape }) => `\`${`${name} ${usage(shape)}`.trim()}\`: ${summary}`),
    ),
    section(
      "Routes",
      routes.map(({ name, summary, internal }) => `\`${name}\`${internal ? " (internal)" : ""}: ${summary}`),
    ),
    section(
      "Events",
      events.map(({ name, shape }) => `\`${name}\`${shape.length > 0 ? `: ${fields(shape)}` : ""}`),
    ),
    section(
      "Exports",
      exports.map(({ name, shape }) => `\`${name}\`: ${shape.join()}`),
    ),
  ].join("\n\n");
}
