import { join } from "node:path";
import { expect, test } from "vitest";
import { createTrust } from "../../src/projects/trust.ts";
import { writeFile } from "../support/agents.ts";
import { temporaryFolder } from "../support/storage.ts";

function project() {
  const root = temporaryFolder();
  const write = (path, text) => writeFile(join(root, path), text);
  write(".giga/config.toml", 'checks = ["make"]\n');
  write(".giga/schedules/s.yaml", "every: 1h\n");
  write(".claude/settings.json", "{}");
  return { root, write, trust: createTrust(join(root, "trust.json"), [".claude"]) };
}

test("a new or changed file waits for trust alone, and the others keep theirs", () => {
  const { root, write, trust } = project();
  trust.grant(root);

  write(".giga/workflows/w.yaml", "run: make");
  expect(trust.policyOf(root)).toMatchObject({
    config: { checks: ["make"] },
    trust: { trusted: false, changed: true, settings: [], files: [".giga/workflows/w.yaml"] },
  });
  expect(trust.untrustedFiles(root, root, [".claude"])).toEqual([]);

  write(".giga/config.toml", 'checks = ["other"]\n');
  write(".claude/settings.json", '{"hooks": {}}');
  expect(trust.policyOf(root)).toMatchObject({ config: { checks: [] }, trust: { settings: ["check: other"] } });
  expect(trust.untrustedFiles(root, root, [".claude"])).toEqual([".claude/settings.json"]);
  expect(trust.isFileTrusted(root, ".giga/schedules/s.yaml")).toBe(true);

  trust.revoke(root);
  expect([trust.isFileTrusted(root, ".giga/schedules/s.yaml"), trust.roots()]).toEqual([false, []]);
});

test("trusting a file that GigaLoom wrote trusts no other", () => {
  const { root, trust } = project();

  trust.grantFile(root, ".giga/config.toml");

  expect(trust.policyOf(root).trust).toMatchObject({ trusted: false, settings: [], files: { length: 2 } });
});

// What GigaLoom 0.1 stored for these three files.
const WHOLE_DIGEST = "f1d6dab77dc82aabb79bc2f01aa509cbeaca509f7aa38f51fa2974a7eca7bc04";

test("trust that 0.1 gave to a whole project holds for each file, unless any had changed", () => {
  const same = project();
  const changed = project();
  for (const { root, write } of [same, changed]) write("trust.json", JSON.stringify({ [root]: WHOLE_DIGEST }));
  changed.write(".claude/settings.json", '{"hooks": {}}');

  expect(same.trust.policyOf(same.root).trust.trusted).toBe(true);
  same.write(".giga/workflows/w.yaml", "run: make");
  expect(same.trust.isFileTrusted(same.root, ".giga/schedules/s.yaml")).toBe(true);
  expect(changed.trust.policyOf(changed.root).trust).toMatchObject({ changed: true, settings: ["check: make"] });
});
