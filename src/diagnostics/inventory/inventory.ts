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
}

export type Inventory = Record<"commands" | "routes" | "events" | "types" | "exports", Item[]>;

interface Sources {
  commands: Item[];
  routes: {
    method: string;
    path: string;
    definition: { summary: string; query?: z.ZodType; body?: z.ZodType; reply: z.ZodType };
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
    routes: routes.map(({ method, path, definition: { summary, query, body, reply } }) => ({
      name: `${method} ${path}`,
      summary,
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

/** What a program written against `before` could miss in `after`. */
export function breaksBetween(before: Inventory, after: Inventory): string[] {
  return Object.entries(before).flatMap(([section, items]) =>
    items.flatMap(({ name, shape }) => {
      const now = after[section as keyof Inventory].find((item) => item.name === name)?.shape;
      if (!now) return `${name} is gone`;
      const demanded = now.filter(
        (fact) =>
          /^(<|(query|body)\.\w+:)/.test(fact) && !shape.some((old) => old.split(":")[0] === fact.split(":")[0]),
      );
      return [
        ...shape.filter((fact) => !now.includes(fact)).map((fact) => `${name} lost ${fact}`),
        ...demanded.map((fact) => `${name} now needs ${fact}`),
      ];
    }),
  );
}

export function renderInventory({ commands, routes, events, exports }: Inventory): string {
  const fields = (shape: string[]): string => [...new Set(shape.map((fact) => /\w+/.exec(fact)?.[0]))].join(", ");
  const usage = (shape: string[]): string => shape.map((part) => part.replace(/^-\w, /, "")).join(" ");
  const section = (title: string, lines: string[]): string =>
    `## ${title}\n\n${lines.map((line) => `- ${line}`).join("\n")}`;
  return [
    "# Reference\n\nMade by `giga inventory`. `giga help COMMAND` explains each option, and `/openapi.json` each field.",
    section(
      "Commands",
      commands.map(({ name, summary, shape }) => `\`${`${name} ${usage(shape)}`.trim()}\`: ${summary}`),
    ),
    section(
      "Routes",
      routes.map(({ name, summary }) => `\`${name}\`: ${summary}`),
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
