import type { Argument, Command, Option } from "commander";
import type { Cli } from "../context.ts";

/** Each hands the words so far to `giga completion --words`, and falls back to file names. */
export const SCRIPTS = {
  bash: `_giga() {
  local IFS=$'\\n' word
  COMPREPLY=()
  while read -r word; do COMPREPLY+=("$word"); done < <(giga completion --words -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "=\${COMP_WORDS[COMP_CWORD]}" 2>/dev/null)
}
complete -o default -F _giga giga`,
  zsh: `_giga() {
  local -a found
  found=(\${(f)"$(giga completion --words -- "\${(@)words[2,CURRENT-1]}" "=\${words[CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _giga giga`,
  fish: `complete -c giga -a '(giga completion --words -- (commandline -opc)[2..] "="(commandline -ct) 2>/dev/null)'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName giga -ScriptBlock {
  param($word, $line, $cursor)
  $before = @($line.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  giga completion --words '--' @before "=$word" 2>$null
}`,
};

const ids = ({ items }: { items: { id: string }[] }): string[] => items.map(({ id }) => id);
const names = ({ items }: { items: { name: string }[] }): string[] => items.map(({ name }) => name);

/** `topic` is an option's name, or a command's name and its argument's. */
async function valuesFor(cli: Cli, topic: string): Promise<string[]> {
  const query = { cwd: cli.cwd };
  if (/^(approve|deny|answer) (?!text)/.test(topic)) return ids(await cli.call("GET /api/inbox"));
  if (/^(harness id|account agent)$/.test(topic)) return ids(await cli.call("GET /api/harnesses"));
  if (topic === "agent") {
    return [
      ...ids(await cli.call("GET /api/harnesses")),
      ...names(await cli.call("GET /api/definitions/{id}", { id: "agents", query })),
    ];
  }
  if (/^provider( id)?$/.test(topic)) return ids(await cli.call("GET /api/providers"));
  if (/^mcp( name)?$/.test(topic)) return names(await cli.call("GET /api/mcp"));
  if (/^skill( name)?$/.test(topic)) {
    return names(await cli.call("POST /api/skills/discover", { body: { ...query, env: cli.runEnvironment() } }));
  }
  if (topic === "terminal terminal") return ids(await cli.call("GET /api/terminals"));
  if (/^integration names?$/.test(topic)) return names(await cli.call("GET /api/integrations"));
  const [, kind] = /^(workflow|eval|agent) name$/.exec(topic) ?? [];
  if (kind) return names(await cli.call("GET /api/definitions/{id}", { id: `${kind}s`, query }));
  if (/^(workflow|arena|eval) id$/.test(topic)) return ids(await cli.call("GET /api/automations", { query }));
  if (topic !== "session" && !/^(?!rule|memory)\w+ id$/.test(topic)) return [];
  const sessions = ids(await cli.call("GET /api/sessions", { query }));
  return topic.startsWith("session") ? sessions : [...sessions, ...ids(await cli.call("GET /api/runs", { query }))];
}

export async function complete(
  cli: Cli,
  program: Command,
  before: readonly string[],
  current: string,
): Promise<string[]> {
  let command = program;
  let position = 0;
  let awaited: Option | undefined;
  for (const word of before) {
    const sub = position === 0 && !awaited ? command.commands.find((known) => known.name() === word) : undefined;
    if (sub) command = sub;
    else if (!awaited && !word.startsWith("-")) position += 1;
    awaited = command.options.find((option) => option.required && (option.long === word || option.short === word));
  }
  const argument =
    command.registeredArguments[position] ?? command.registeredArguments.find(({ variadic }) => variadic);
  const choices = async (wanted: Option | Argument, topic: string): Promise<string[]> =>
    wanted.argChoices ?? (await valuesFor(cli, topic).catch(() => []));
  async function candidates(): Promise<string[]> {
    if (awaited) return choices(awaited, awaited.name());
    if (current.startsWith("-")) {
      const options = command.createHelp().visibleOptions(command);
      return options.flatMap(({ long }) => long ?? []);
    }
    if (argument) return choices(argument, `${before[0]} ${argument.name()}`);
    return command.commands.map((known) => known.name());
  }
  const found = await candidates();
  // A shell inserts these as they are, and a project's file can have any name.
  return found.filter((word) => word.startsWith(current) && /^[\w.@/-]+$/.test(word));
}
