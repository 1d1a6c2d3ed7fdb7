import type { McpServer } from "../../../../src/contracts/extensions.ts";
import { parseShell } from "../../../../src/core/shell.ts";
import { call } from "../../shared/api/client.ts";
import { linesOf } from "../../shared/lib/lines.ts";
import { t } from "../../shared/lib/preferences.ts";
import type { FormField } from "../../shared/ui/dialog.tsx";

type Values = { name?: string; start: string; values: string };

const ASSIGNMENT = /^[A-Za-z_]\w*=/;

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** One line is read as a shell would read it. Several lines are one word each. */
function wordsOf(start: string): string[] {
  const lines = linesOf(start.replace(/\\\r?\n/g, " "));
  if (lines.length > 1) return lines;
  const [line = ""] = lines;
  // A server's own ${NAME} is filled in later, and is no shell's.
  const { plain, commands } = parseShell(line.replace(/\$\{[^}]*\}/g, "x"));
  if (!plain || commands.length !== 1) throw new Error(t("mcp.notOneCommand"));
  return parseShell(line).commands[0] ?? [];
}

function pairsOf(lines: string[]): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const [, key = line, value = `\${${key}}`] = /^([\w-]+)\s*[=:]\s*(.*)$/.exec(line) ?? [];
      return [key, value];
    }),
  );
}

function startOf({ start, values }: Values): Partial<McpServer> {
  if (/^\s*(https?:|\$\{[^}]*\}\S*\s*$)/.test(start)) return { url: start.trim(), headers: pairsOf(linesOf(values)) };
  const words = wordsOf(start);
  const program = words.findIndex((word) => !ASSIGNMENT.test(word));
  return { command: words.slice(program), env: pairsOf([...words.slice(0, program), ...linesOf(values)]) };
}

/** Adds a server, or changes how one starts and leaves the rest of it as it is by then. */
export function serverForm(server?: McpServer) {
  const pairs = Object.entries((server?.url ? server.headers : server?.env) ?? {});
  const fields: FormField<keyof Values>[] = [
    ...(server ? [] : [{ name: "name" as const, label: t("name"), placeholder: "docs" }]),
    {
      name: "start",
      label: t("mcp.start"),
      lines: 3,
      secret: true,
      initial: server?.url ?? server?.command?.map(quoted).join(" "),
    },
    {
      name: "values",
      label: t("mcp.values"),
      placeholder: "DOCS_TOKEN",
      secret: true,
      lines: 2,
      optional: true,
      initial: pairs.map((pair) => pair.join("=")).join("\n"),
    },
  ];
  async function submit(values: Values): Promise<McpServer> {
    const name = server?.name ?? values.name ?? "";
    const present = server && (await call("GET /api/mcp")).items.find((other) => other.name === name);
    const start = startOf(values);
    const kept = {
      tools: present?.tools,
      startSeconds: present?.startSeconds,
      transport: start.url ? present?.transport : undefined,
    };
    return call("POST /api/mcp", { onlyNew: !server, body: { name, ...kept, ...start } });
  }
  return { fields, submit };
}
