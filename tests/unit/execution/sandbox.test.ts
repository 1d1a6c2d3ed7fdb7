import { expect, test } from "vitest";
import { addressOf, nameOf, upstreamProxy } from "../../../src/execution/sandbox/addresses.ts";
import { remedyForFailure } from "../../../src/execution/sandbox/availability.ts";
import { withheldVariables } from "../../../src/execution/sandbox/environment.ts";
import { hookFolders } from "../../../src/execution/sandbox/hooks.ts";
import { explainOutput, explainTarget } from "../../../src/execution/sandbox/refusals.ts";
import { seatbeltProfile } from "../../../src/execution/sandbox/seatbelt.ts";

test.for([
  ["kernel/apparmor_restrict_unprivileged_userns", "1\n", "AppArmor"],
  ["kernel/unprivileged_userns_clone", "0\n", "unprivileged_userns_clone=1"],
  ["user/max_user_namespaces", "0\n", "max_user_namespaces=15000"],
  ["user/max_user_namespaces", "63000\n", "A container must allow"],
])("with %s at %j, the remedy says %s", async ([setting, value, remedy]) => {
  expect(await remedyForFailure(async (name) => (name === setting ? value : ""))).toContain(remedy);
});

test.for([
  ["https://Packages.Example./a", "packages.example:443"],
  ["tcp://localhost:3000", "127.0.0.1:3000"],
  ["http://[::1]:3000", "127.0.0.1:3000"],
  ["http://[2001:db8::1]", "[2001:db8::1]:80"],
])("%s is asked about as %s", ([url, name]) => {
  expect(nameOf(addressOf(url))).toBe(name);
});

test("what leaves the sandbox goes on through the user's own proxy, with its exceptions", () => {
  const env = { HTTPS_PROXY: "proxy.example:3128", NO_PROXY: ".inside.example" };
  const hosts = ["packages.example", "git.inside.example", "localhost"];

  expect(hosts.map((host) => upstreamProxy(env, { host, port: 443 })?.host)).toEqual([
    "proxy.example:3128",
    undefined,
    undefined,
  ]);
});

test("variables that look secret or lead to a socket stay outside, unless they are passed", () => {
  const withheld = { GH_TOKEN: "a", PGPASSWORD: "a", DB: "mysql://me:made-up@db/x", DOCKER_HOST: "a" };
  const kept = { NPM_TOKEN: "a", PWD: "/a", GIT_AUTHOR_NAME: "a", CLAUDE_CODE_MAX_OUTPUT_TOKENS: "9", KEYBOARD: "a" };

  expect(withheldVariables({ ...withheld, ...kept }, ["NPM_TOKEN"])).toEqual(Object.keys(withheld));
});

test.for([
  [".husky/_", [".husky"]],
  ["./tools/hooks/", ["tools/hooks"]],
  ["/elsewhere/hooks", []],
  ["~/hooks", []],
  [undefined, []],
])("with core.hooksPath %s, the worktree's hooks are %j", ([hooksPath, folders]) => {
  expect(hookFolders("/worktree", hooksPath)).toEqual(folders);
});

test("a refusal offers a rule only where one would help", () => {
  const limits = {
    worktree: "/data/worktree",
    home: "/home/me",
    hidden: ["/data", "/home/me/.ssh"],
    readable: ["/data/worktree"],
    neverWritten: ["/home/me/project"],
    withheld: [],
  };
  const refused = (path) => explainOutput(`touch: cannot touch '${path}': Read-only file system`, limits).join();

  expect(refused("/srv/out/file")).toContain("giga rule add allow edit /srv/out");
  expect(refused("/home/me/project/file")).toContain("No rule allows that");
  expect(explainTarget("cat ~/.ssh/config /data/worktree/file", limits)).toEqual([
    expect.stringContaining("allow read /home/me/.ssh"),
  ]);
});

test("in a Seatbelt profile the deeper grant comes later, and a stand-in opens nothing", async () => {
  const grants = [
    { path: "/data/worktree/.husky/_", access: "write", standIn: "/data/hooks" },
    { path: "/data/worktree", access: "write" },
    { path: "/data", access: "hidden" },
  ];

  const profile = await seatbeltProfile({ grants, agentHomes: [], agentState: [], needed: [] }, "/t", [4000]);

  expect(profile.split("\n").slice(-4)).toEqual([
    '(deny file-read-data file-write* (subpath "/data"))',
    '(allow file-read-data file-write* (subpath "/data/worktree"))',
    '(allow file-read-data (subpath "/data/worktree/.husky/_")) (deny file-write* (subpath "/data/worktree/.husky/_"))',
    '(allow network-outbound (remote ip "localhost:4000"))',
  ]);
});
