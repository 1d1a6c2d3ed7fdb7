import { mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { decide } from "../../src/runtime/approvals/policy.ts";

const workspace = realpathSync(mkdtempSync(join(tmpdir(), "giga-policy-")));
symlinkSync(tmpdir(), join(workspace, "out"));
afterAll(() => rmSync(workspace, { recursive: true }));

const command = (target) => ({ kind: "command", target });
const edit = (path) => ({ kind: "edit", target: path, paths: [path] });
const rule = (effect, action, pattern) => ({ effect, action, pattern });

function verdict(action, settings = {}) {
  const policy = { mode: "edit", profile: "workspace", workspace, rules: [], grants: [], guardedFiles: [".git"] };
  const decision = decide(action, { ...policy, ...settings });
  if (decision) return decision.allowed ? "allow" : "deny";
  return "ask";
}

test.each([
  [edit("src/a.ts"), "ask", "allow", "allow"],
  [edit("../a.ts"), "ask", "ask", "allow"],
  [edit("out/a.ts"), "ask", "ask", "allow"],
  [edit(".GIT/hooks/pre-commit"), "ask", "ask", "allow"],
  [command("npm test"), "ask", "ask", "allow"],
  [command("git status && ls src"), "ask", "allow", "allow"],
  [command("cat ../secret"), "ask", "ask", "allow"],
  [command("cat out/x"), "ask", "ask", "allow"],
  [command("find . -delete"), "ask", "ask", "allow"],
  [{ kind: "network", target: "https://example.com" }, "ask", "ask", "allow"],
])("%j under ask, workspace and full: %s, %s, %s", (action, ...expected) => {
  expect(["ask", "workspace", "full"].map((profile) => verdict(action, { profile }))).toEqual(expected);
});

test.each([
  ["npm test", "allow"],
  ["npm  'test' -- a.ts 2>&1", "allow"],
  ["npm test | tail -5", "allow"],
  ["npm testing", "ask"],
  ["npm test && curl example.com", "ask"],
  ["npm test; rm a", "ask"],
  ["npm test\nrm a", "ask"],
  ["npm test $(rm a)", "ask"],
  ['npm test "`rm a`"', "ask"],
  ["npm test > a", "ask"],
  ["X=1 npm test", "ask"],
])("allowing `npm test *` decides %j as %s", (line, expected) => {
  expect(verdict(command(line), { rules: [rule("allow", "command", "npm test *")] })).toBe(expected);
});

test.each([
  "git push",
  "git push --force",
  "ls && git  'push'",
  "sudo /usr/bin/git push",
  "X=1 git push",
  "bash -lc 'git push'",
  'echo "$(git push)"',
])("denying `git push` stops %j, in spite of profile, rule and grant", (line) => {
  const rules = [rule("allow", "command", "*"), rule("deny", "command", "git push")];

  expect(verdict(command(line), { profile: "full", rules, grants: [rule("allow", "command", line)] })).toBe("deny");
});

test("path rules read as in .gitignore, and also concern commands that name the file", () => {
  const rules = [rule("deny", "read", ".env"), rule("ask", "edit", "migrations/")];

  expect(verdict({ kind: "read", target: "", paths: ["app/.env"] }, { rules })).toBe("deny");
  expect(verdict(command("cat app/.env"), { rules })).toBe("deny");
  expect(verdict(edit("migrations/1.sql"), { rules, profile: "full" })).toBe("ask");
  expect(verdict(edit("migrations.md"), { rules })).toBe("allow");
});

test("read and plan modes deny whatever could write, in every profile", () => {
  for (const mode of ["read", "plan"]) {
    const verdicts = [edit("a"), command("touch a"), command("ls")].map((a) => verdict(a, { mode, profile: "full" }));
    expect(verdicts).toEqual(["deny", "deny", "allow"]);
  }
});

test.each([
  ["/secrets/", ["secrets", "secrets/a", "/secrets/a"], ["lib/secrets/a", "secrets.md", "/srv/secrets/a"]],
  ["/etc/ssl/*.key", ["/etc/ssl/a.key"], ["/etc/ssl/a.pem", "lib/etc/ssl/a.key"]],
  ["secrets/", ["secrets/a", "lib/secrets/a"], ["/srv/secrets/a"]],
  ["secrets/**", ["secrets", "secrets/a/b"], ["lib/secrets/a", "/secrets/a"]],
  ["**/keys/**", ["keys", "lib/keys/a"], ["lib/monkeys/a"]],
  ["./.env", [".env"], ["lib/.env"]],
  ["*.{pem,key}", ["a.pem", "lib/.b.key", "/srv/a.key"], ["a.pem.md"]],
  ["~/.decoy", ["~/.decoy/id"], [".decoy/id"]],
  ["/**", ["a", "/srv/a"], []],
  ["app/(admin)/", ["app/(admin)/page.tsx"], ["app/admin/page.tsx"]],
  ["#notes#", ["#notes#"], ["notes"]],
])("deny read %s stops %j, and not %j", (pattern, denied, others) => {
  const rules = [rule("deny", "read", pattern)];
  const isDenied = (path) => verdict({ kind: "read", target: path, paths: [path] }, { rules }) === "deny";

  expect([...denied, ...others].filter(isDenied)).toEqual(denied);
});
