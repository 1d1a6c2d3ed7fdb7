import { join } from "node:path";
import { expect } from "vitest";
import { MADE_UP_KEY, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { withoutKeys } from "../support/logins.ts";

const SANDBOX = ["--permissions", "sandbox", "--no-input"];
const BEDROCK = "bedrock-runtime.eu-west-1.amazonaws.com";
const VERTEX = "us-east5-aiplatform.googleapis.com";
// Claude Code is never to look for a cloud machine's identity.
const NO_MACHINE = { AWS_EC2_METADATA_DISABLED: "true", CLAUDE_CODE_MAX_RETRIES: "0" };

test("a sandboxed Claude Code signs its Bedrock requests with the profile's key", async ({ world }) => {
  const { seen } = await withoutKeys(world, [BEDROCK]);
  writeFile(join(world.home, ".aws", "config"), "[profile team]\nregion = eu-west-1\n");
  writeFile(join(world.home, ".aws", "credentials"), "[team]\naws_access_key_id = MADEUP\naws_secret_access_key = x\n");
  Object.assign(world.env, NO_MACHINE, { CLAUDE_CODE_USE_BEDROCK: "1", AWS_PROFILE: "team" });

  // The stand-in does not speak Bedrock, so the run ends after its first request.
  await world.giga.failing.run("claude", "hello", ...SANDBOX);

  expect(seen).toContainEqual(expect.stringContaining(`${BEDROCK} AWS4-HMAC-SHA256 Credential=MADEUP/`));
});

test("a sandboxed Claude Code reaches Vertex with gcloud's login", async ({ world }) => {
  const signIn = await withoutKeys(world, [VERTEX]);
  const login = { type: "authorized_user", client_id: "a", client_secret: "b", refresh_token: signIn.issue(0).refresh };
  writeFile(join(world.home, ".config", "gcloud", "application_default_credentials.json"), JSON.stringify(login));
  const project = { ANTHROPIC_VERTEX_PROJECT_ID: "made-up", GOOGLE_CLOUD_PROJECT: "made-up" };
  Object.assign(world.env, NO_MACHINE, project, { CLAUDE_CODE_USE_VERTEX: "1" });

  await world.giga.failing.run("claude", "hello", ...SANDBOX);

  expect(signIn.seen).toContain(`${VERTEX} Bearer ${signIn.accessToken()}`);
});

test("a sign-in that cannot work in the sandbox is refused before a session is made", async ({ world }) => {
  const env = { ...NO_MACHINE, CLAUDE_CODE_USE_BEDROCK: "1", AWS_PROFILE: "sso" };

  const { error } = await world.giga.failing.json(["run", "hello", "--agent", "claude", ...SANDBOX], { env });

  expect(error.remedy).toContain("aws configure export-credentials --format env --profile sso");
  expect((await world.giga.json(["session", "list"])).items).toEqual([]);
});

test("Claude Code's key helper works in the sandbox", async ({ world }) => {
  delete world.env.ANTHROPIC_API_KEY;
  writeFile(join(world.home, "keys", "claude"), MADE_UP_KEY);
  writeFile(join(world.home, ".claude", "settings.json"), JSON.stringify({ apiKeyHelper: "cat ~/keys/claude" }));

  const run = await world.giga.run("claude", "@shell cat ~/keys/claude | wc -c > length", ...SANDBOX);

  expect(Number(world.worktreeOf(run).read("length"))).toBe(MADE_UP_KEY.length);
});

test("OpenCode with its default settings asks for no host", async ({ world }) => {
  for (const name of Object.keys(world.env)) if (name.startsWith("OPENCODE_DISABLE_")) delete world.env[name];

  const run = await world.giga.run("opencode", "@shell sleep 1", ...SANDBOX);

  const decisions = (await world.giga.events(run.id)).filter(({ type }) => type === "policy.decided");
  expect(decisions.filter(({ data }) => data.action.kind === "network")).toEqual([]);
});
