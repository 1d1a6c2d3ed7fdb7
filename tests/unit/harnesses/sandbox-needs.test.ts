import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withModelAccess } from "../../../src/execution/logins/model-access.ts";
import { claude } from "../../../src/harnesses/builtins/claude/adapter.ts";
import { codex } from "../../../src/harnesses/builtins/codex/adapter.ts";
import { gemini } from "../../../src/harnesses/builtins/gemini/adapter.ts";
import { opencode } from "../../../src/harnesses/builtins/opencode/adapter.ts";
import { writeFile } from "../../support/agents.ts";

const HARNESSES = { claude, codex, gemini, opencode };
const ADC = ".config/gcloud/application_default_credentials.json";
const CLOUD_FILES = {
  ".aws/config":
    "[profile role]\r\nregion = eu-west-1\r\nsource_profile = default\r\n[profile sso]\r\nsso_session = x\r\n" +
    "[profile loop]\r\nsource_profile = loop\r\n",
  ".aws/credentials": "[default]\naws_access_key_id = made-up\n",
  [ADC]: '{"type": "authorized_user"}',
};
const BEDROCK = { CLAUDE_CODE_USE_BEDROCK: "1" };
const geminiLogin = (selectedType) => ({ ".gemini/settings.json": { security: { auth: { selectedType } } } });

/** What an agent needs with these files in its home. Paths are given from there. */
function needsOf(agent, files = {}, variables = {}, { routed = false } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "giga-needs-")));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    writeFile(join(home, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  const harness = routed ? HARNESSES[agent] : withModelAccess(HARNESSES[agent], null);
  const needs = harness.sandbox.needs({ env: { HOME: home, ...variables }, cwd: home, conversationId: null });
  return { ...needs, reads: needs.reads.map((path) => path.replace(`${home}/`, "")) };
}

test.for(Object.keys(HARNESSES))("%s gets nothing of a cloud that it is not set to use", (agent) => {
  const { reads, keys, variables } = needsOf(agent, CLOUD_FILES, { AWS_PROFILE: "role", CLAUDE_CODE_USE_BEDROCK: "0" });

  expect([...reads, ...keys, ...variables].filter((name) => /aws|gcloud|azure/i.test(name))).toEqual([]);
});

test("a run through the gateway gets neither the agent's key nor its cloud's", () => {
  const { reads, keys } = needsOf("claude", CLOUD_FILES, BEDROCK, { routed: true });

  expect([...reads, ...keys].filter((name) => /aws|anthropic/i.test(name))).toEqual([]);
});

test.for([
  ["claude", {}, { ...BEDROCK, AWS_PROFILE: "role" }, ".aws/credentials", "bedrock-runtime.eu-west-1.amazonaws.com"],
  [
    "claude",
    { ".claude/settings.json": { env: { CLAUDE_CODE_USE_VERTEX: 1, CLOUD_ML_REGION: "europe-west1" } } },
    {},
    ADC,
    "europe-west1-aiplatform.googleapis.com",
  ],
  [
    "codex",
    { ".codex/config.toml": 'model_provider = "amazon-bedrock"\nmodel_providers.amazon-bedrock.aws.profile = "role"' },
    {},
    ".aws/credentials",
    "bedrock-mantle.eu-west-1.api.aws",
  ],
  ["codex", { ".codex/config.toml": 'model_provider = "gcp"' }, {}, ADC, "aiplatform.googleapis.com"],
  [
    "gemini",
    { ...geminiLogin("vertex-ai"), ".gemini/.env": "GOOGLE_CLOUD_LOCATION=us-west1" },
    {},
    ADC,
    "us-west1-aiplatform.googleapis.com",
  ],
  [
    "opencode",
    { ".config/opencode/opencode.json": { model: "amazon-bedrock/any" } },
    {},
    ".aws/credentials",
    "bedrock-runtime.us-east-1.amazonaws.com",
  ],
])("%s gets the files and hosts of the cloud that it uses (%#)", ([agent, files, variables, file, host]) => {
  const { reads, endpoints } = needsOf(agent, { ...CLOUD_FILES, ...files }, variables);

  expect(reads.filter((path) => path === ADC || path === ".aws/credentials")).toEqual([file]);
  expect(endpoints).toContain(`https://${host}`);
});

test("with AWS keys in variables, the files stay out", () => {
  const { reads, keys } = needsOf("claude", CLOUD_FILES, { ...BEDROCK, AWS_ACCESS_KEY_ID: "made-up" });

  expect([reads, keys]).toEqual([[], expect.arrayContaining(["AWS_SECRET_ACCESS_KEY"])]);
});

test.for([
  ["claude", CLOUD_FILES, { ...BEDROCK, AWS_PROFILE: "sso" }, "AWS profile sso"],
  ["claude", CLOUD_FILES, { ...BEDROCK, AWS_PROFILE: "loop" }, "AWS profile loop"],
  ["claude", {}, { CLAUDE_CODE_USE_VERTEX: "true" }, "holds no login or key"],
  ["claude", {}, { CLAUDE_CODE_USE_FOUNDRY: "1" }, "Foundry without a key"],
  ["gemini", geminiLogin("gemini-api-key"), {}, "desktop keyring"],
  ["gemini", geminiLogin("compute-default-credentials"), {}, "as this machine"],
])("%s is refused a sign-in that cannot work in the sandbox (%#)", ([agent, files, variables, cause]) => {
  expect(() => needsOf(agent, files, variables)).toThrow(cause);
});

test("Claude Code gets what its key helper names, its imports, and only the scripts of its hooks", () => {
  const hooks = { Stop: [{ hooks: [{ command: "node ~/tools/guard.js ~/.netrc" }] }] };
  const { reads, keys } = needsOf("claude", {
    ".claude/settings.json": { apiKeyHelper: 'echo "$TEAM_KEY" | ~/bin/key < $HOME/keys/claude', hooks },
    ".claude/CLAUDE.md": "See @~/notes/style.md, and never `@~/notes/private.md`.",
    "notes/style.md": "@more.md",
    ...Object.fromEntries(["bin/key", "keys/claude", "tools/guard.js", ".netrc"].map((path) => [path, ""])),
  });

  expect(new Set(reads)).toEqual(
    new Set(["bin/key", "keys/claude", "notes/style.md", "notes/more.md", "tools/guard.js"]),
  );
  expect(keys).toContain("TEAM_KEY");
});

test("Codex gets its skills and the files that its settings name", () => {
  const settings = `model_catalog_json = "~/models.json"
model_instructions_file = "../notes/codex.md"
agents = { max_threads = 2, tester = { config_file = "~/roles/tester.toml" } }`;

  expect(needsOf("codex", { ".codex/config.toml": settings }).reads).toEqual(
    expect.arrayContaining([".agents/skills", "models.json", "notes/codex.md", "roles/tester.toml"]),
  );
});

test("Gemini CLI gets only its own variables from ~/.env", () => {
  const { env, reads } = needsOf("gemini", {
    ...geminiLogin("gemini-api-key"),
    ".env": "GEMINI_API_KEY=a\nSTRIPE_SK=b",
  });

  expect([env, reads]).toEqual([{ GEMINI_API_KEY: "a" }, [".agents/skills"]]);
});

test("OpenCode gets the files that its settings name, and the key and host of its chosen provider alone", () => {
  const settings = {
    model: "groq/any",
    instructions: ["~/notes/*.md"],
    agent: { x: { prompt: "{file:./prompt.txt}" } },
  };
  const catalog = { groq: { env: ["GROQ_API_KEY"], api: "https://groq.test" }, other: { env: ["OTHER_API_KEY"] } };
  const files = {
    "team/oc.json": settings,
    ".cache/opencode/models.json": catalog,
    "notes/a.md": "",
    "notes/b.pem": "",
  };

  const { reads, keys, endpoints } = needsOf("opencode", files, { OPENCODE_CONFIG: "~/team/oc.json" });

  expect(reads.filter((path) => !path.startsWith("."))).toEqual(["team/oc.json", "notes/a.md", "team/prompt.txt"]);
  expect(keys.filter((name) => /GROQ|OTHER/.test(name))).toEqual(["GROQ_API_KEY"]);
  expect(endpoints).toContain("https://groq.test");
});
