import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { ProjectConfig } from "../../src/contracts/settings.ts";
import { readConfig } from "../../src/core/config.ts";
import { editToml, editTomlTable } from "../../src/core/toml-edit.ts";

const folder = mkdtempSync(join(tmpdir(), "giga-config-"));
afterAll(() => rmSync(folder, { recursive: true }));

const CLEAN =
  'agent = "codex"\nchecks = ["npm test"]\n\n[[rules]]\neffect = "deny"\naction = "read"\npattern = "ключ"\n';

function read(content) {
  writeFileSync(join(folder, "config.toml"), content);
  return readConfig(join(folder, "config.toml"), ProjectConfig);
}

test.each([
  ["a byte-order mark", `\ufeff${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["comments", `# mine\n${CLEAN.replaceAll("\n", " # why\n")}`],
  ["tabs and no last newline", CLEAN.replaceAll(" = ", "\t=\t").trimEnd()],
])("a file with %s reads like a clean one", (_, content) => {
  expect(read(content)).toEqual(read(CLEAN));
  expect(read(content).rules).toEqual([{ effect: "deny", action: "read", pattern: "ключ" }]);
});

test.each([
  ["a mistyped key", CLEAN.replace("checks", "cheks"), /:2: cheks: no such setting/],
  ["a wrong type", CLEAN.replace('["npm test"]', '"npm test"'), /:2: checks: .*expected array/],
  ["a wrong value in a later rule", `${CLEAN}[[rules]]\neffect = "never"\n`, /:9: rules\.1\.effect: /],
  ["curly quotes", CLEAN.replace('"codex"', "“codex”"), /:1: /],
  ["a Markdown fence", `\`\`\`toml\n${CLEAN}\`\`\`\n`, /:1: this is a Markdown code fence/],
  ["a no-break space in a check", CLEAN.replace("npm test", "npm\u00a0test"), /:2: checks.0: .* no-break space/],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le"), /:1: this is not UTF-8/],
  ["a Windows code page", Buffer.from(CLEAN.replace("ключ", "cl\xe9"), "latin1"), /:7: this is not UTF-8/],
])("%s is named with its line", (_, content, message) => {
  expect(() => read(content)).toThrow(message);
});

test("a fault is not placed in a text that only looks like its key", () => {
  expect(() => read("setup = '''\ncheks = 1\n'''\ncheks = 2\n")).toThrow(/:4: cheks: no such setting/);
});

test("a replacement character is text like any other", () => {
  expect(read('setup = "grep \ufffd notes.md"').setup).toBe("grep \ufffd notes.md");
});

test.each([
  ["", "service.port", 1, "[service]\nport = 1\n"],
  ['# mine\r\nagent = "a" # why\r\n', "agent", "b", '# mine\r\nagent = "b" # why\r\n'],
  ['# mine\nagent = "a"\nmodel = "m"\n', "agent", null, '# mine\nmodel = "m"\n'],
  ["service = { port = 1 }\n", "service.port", 2, "service = { port = 2 }\n"],
  ["service.port = 1\n", "service.warm_agents", 2, "service.port = 1\nservice.warm_agents = 2\n"],
  ["a = '''\n[service]\n'''\nb = 1\n", "b", 2, "a = '''\n[service]\n'''\nb = 2\n"],
])("in %j, setting %s to %j changes nothing else", (text, key, value, edited) => {
  expect(editToml(text, key.split("."), value)).toBe(edited);
});

test("a table is removed without its neighbours or the user's comments", () => {
  const neighbour = '[servers."a.b"]\nargs = [\n  ["x"],\n]\n';
  const text = `# mine\n[servers.a]\nargs = [\n  ["y"]\n]\n[servers.a.env]\nA = "1"\n${neighbour}`;

  expect(editTomlTable(text, ["servers", "a"], undefined)).toBe(`# mine\n${neighbour}`);
});
