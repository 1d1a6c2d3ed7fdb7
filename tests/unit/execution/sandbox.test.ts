import { expect, test } from "vitest";
import { addressOf, nameOf, upstreamProxy } from "../../../src/execution/sandbox/addresses.ts";
import { remedyForFailure } from "../../../src/execution/sandbox/availability.ts";
import { hookFolders } from "../../../src/execution/sandbox/git/hooks.ts";
import { seatbeltProfile } from "../../../src/execution/sandbox/seatbelt-profile.ts";
import { passedVariables } from "../../../src/execution/sandbox/tools/variables.ts";

test.for([
  ["kernel/apparmor_restrict_unprivileged_userns", "1\n", "AppArmor"],
  ["kernel/unprivileged_userns_clone", "0\n", "unprivileged_userns_clone=1"],
  ["user/max_user_namespaces", "0\n", "max_user_namespaces=15000"],
  ["user/max_user_namespaces", "63000\n", "A container must allow"],
])("with %s at %j, the remedy says %s", async ([setting, value, remedy]) => {
  const advice = await remedyForFailure(async (name) => (name === setting ? value : ""));

  expect(advice.remedy).toContain(remedy);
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

  expect(hosts.map((host) => upstreamProxy(env, { host, port: 443 }, "tunnel")?.host)).toEqual([
    "proxy.example:3128",
    undefined,
    undefined,
  ]);
  const mirror = { host: "packages.example", port: 8081 };
  const both = { ...env, HTTP_PROXY: "plain.example" };
  expect(upstreamProxy(both, mirror, "http")?.host).toBe("plain.example");
  expect(upstreamProxy(both, mirror, "tunnel")?.host).toBe("proxy.example:3128");
  expect(upstreamProxy(env, mirror, "http")).toBeUndefined();
});

test("only known variables pass, and none of those with a secret", () => {
  const unknown = { BW_SESSION: "a", STRIPE_SK: "a", SLACK_WEBHOOK_URL: "https://hooks.example/a", DOCKER_HOST: "a" };
  const secret = { NODE_AUTH_TOKEN: "a", UV_INDEX_CORP_PASSWORD: "a", MAVEN_OPTS: "-Drepo.password=made-up" };
  const leadingOut = { npm_config_userconfig: "/home/me/.npmrc", CARGO_HOME: "/home/me/.cargo" };
  const kept = { NPM_TOKEN: "a", LANG: "C", GIT_AUTHOR_NAME: "a", CLAUDE_CODE_MAX_OUTPUT_TOKENS: "9", RUSTFLAGS: "-g" };
  const env = {
    ...unknown,
    ...secret,
    ...leadingOut,
    ...kept,
    PIP_INDEX_URL: "https://me:made-up@mirror.example/simple",
  };

  expect(passedVariables(env, { named: ["NPM_TOKEN"], settings: ["CLAUDE_*"] })).toEqual({
    ...kept,
    PIP_INDEX_URL: "https://mirror.example/simple",
  });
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

const LAYOUT = {
  home: { path: "/Users/me", folder: "/data/home" },
  grants: [
    { path: "/data/worktree/.husky/_", access: "write", standIn: "/data/hooks" },
    { path: "/data/worktree", access: "write" },
    { path: "/data", access: "hidden" },
    { path: "/data/home", access: "write" },
    { path: "/Users/me", access: "write", standIn: "/data/home" },
  ],
  links: [],
  sockets: [],
  agentHomes: [],
  agentState: [],
};

test("a Seatbelt profile reads only what is granted, the deeper grant comes later, and a stand-in opens nothing", () => {
  const rules = seatbeltProfile(LAYOUT, "/t", [4000]).split("\n");

  const aboutFiles = rules.flatMap(
    (rule) => /^\((\w+) file-read-data [^(]*?(file-write\* )?\(subpath "(.*?)"/.exec(rule)?.slice(1).join(" ") ?? [],
  );
  expect(aboutFiles).toEqual([
    "allow file-write*  /t",
    "deny file-write*  /data",
    "allow file-write*  /data/home",
    "allow file-write*  /data/worktree",
    "allow  /data/worktree/.husky/_",
  ]);
  expect(rules).not.toContain("(allow file-read*)");
});

test("under Seatbelt all can verify a certificate, only an agent has the keychain, and its working files match by prefix", () => {
  const forCheck = seatbeltProfile(LAYOUT, "/t", []);
  const forAgent = seatbeltProfile(
    { ...LAYOUT, agentHomes: [{ path: "/Users/me/.codex", private: ["state_"] }] },
    "/t",
    [],
  );

  expect(forCheck).toContain("com.apple.trustd.agent");
  expect(forCheck).not.toMatch(/SecurityServer|securityd|Keychains/);
  expect(forAgent).toContain("com.apple.SecurityServer");
  const [, pattern] = /file-write\* \(regex (".*")\)/.exec(forAgent);
  const isWritable = (name) => new RegExp(JSON.parse(pattern)).test(`/Users/me/.codex/${name}`);
  expect(["state_5.sqlite-wal", "config.toml"].map(isWritable)).toEqual([true, false]);
});
