import { type McpServer, REFERENCE } from "../../contracts/extensions.ts";
import type { Environment } from "../../core/environment.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { namesSecret, replaceSecrets, resolveSecret } from "../../core/secrets.ts";

type Texts = Pick<McpServer, "command" | "url" | "env" | "headers">;

/** `label` is the variable, header or flag that the text is the value of. */
export function mapTexts<Server extends Texts>(
  server: Server,
  change: (text: string, label: string) => string,
): Server {
  const values = (record: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(record).map(([name, text]) => [name, change(text, name)]));
  const flagBefore = (index: number): string => /^-+([\w-]+)$/.exec(server.command?.[index - 1] ?? "")?.[1] ?? "";
  return {
    ...server,
    command: server.command?.map((word, index) => change(word, flagBefore(index))),
    url: server.url && change(server.url, ""),
    env: values(server.env),
    headers: values(server.headers),
  };
}

/** Puts a reference in the place of each secret that is written out, and names the variables that must then be set. */
export function withoutSecrets(server: McpServer): { server: McpServer; variables: string[] } {
  const variables: string[] = [];
  const redactor = createRedactor([]);
  function refer(label: string): string {
    const own = Object.hasOwn(server.env, label)
      ? label
      : `${server.name}_${label || "secret"}`.replace(/\W/g, "_").toUpperCase();
    variables.push(variables.includes(own) ? `${own}_${variables.length + 1}` : own);
    return `\${${variables.at(-1)}}`;
  }
  const hidden = mapTexts(server, (text, label) => {
    if (namesSecret(label) && /^[^/~-]/.test(text) && !text.includes("${")) {
      return (/^(Bearer|Basic) /i.exec(text)?.[0] ?? "") + refer(label);
    }
    const rest = replaceSecrets(text, refer);
    return rest.includes("${") || redactor.value(rest) === rest ? rest : refer(label);
  });
  return { server: hidden, variables };
}

/** The server with every reference filled in, and the secrets that this took. */
export async function resolveReferences(
  server: McpServer,
  env: Environment,
): Promise<{ server: McpServer; secrets: string[] }> {
  const found: RegExpMatchArray[] = [];
  mapTexts(server, (text) => {
    found.push(...text.matchAll(REFERENCE));
    return text;
  });
  const values = new Map<string, string>();
  const named: Environment = {};
  for (const [whole, kind, name = "", fallback] of found) {
    const stored = kind === "file" ? { file: name } : { keychain: name };
    const reference = kind ? stored : { env: name };
    const value = !kind && !env[name] && fallback !== undefined ? fallback : await resolveSecret(reference, env);
    values.set(whole, value);
    named[kind || /authorization|secret/i.test(name) ? `SECRET_${values.size}` : name] = value;
  }
  return {
    server: mapTexts(server, (text) => text.replace(REFERENCE, (whole) => values.get(whole) ?? whole)),
    secrets: secretsIn(named),
  };
}
