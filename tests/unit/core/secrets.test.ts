// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are references to variables
import { expect, test } from "vitest";
import { McpServer } from "../../../src/contracts/extensions.ts";
import { createRedactor } from "../../../src/core/redaction.ts";
import { scanForSecrets } from "../../../src/core/secret-scan.ts";
import { refuseSecretsIn } from "../../../src/core/secrets.ts";
import { withoutSecrets } from "../../../src/tools/mcp/references.ts";

const hidden = (word) => withoutSecrets(McpServer.parse({ name: "db", command: ["serve", word] })).server.command[1];

test.each([
  ["postgresql://app:hunter2@db/shop", "postgresql://app:${DB_PASSWORD}@db/shop"],
  ["--url=redis://:p@ss@cache:6379", "--url=redis://:${DB_PASSWORD}@cache:6379"],
  ["https://0123456789abcdef0123@host/repo.git", "https://${DB_PASSWORD}@host/repo.git"],
  ["https://host/v1?version=2&api_key=abc", "https://host/v1?version=2&api_key=${DB_API_KEY}"],
  ["--url=https://host/?key=abc", "--url=https://host/?key=${DB_KEY}"],
  [`https://host/sk-${"a1".repeat(12)}/v1`, "${DB_SECRET}"],
])("%s is never stored", (address, stored) => {
  expect(hidden(address)).toBe(stored);
  expect(() => refuseSecretsIn([address])).toThrow("holds a password or a key");
});

test.each([
  "postgresql://app@db:5432/shop",
  "postgresql://app:${PASSWORD}@db/shop",
  "ssh://git@host:22/repo.git",
  "https://host:8443/@scope/name?api-version=2",
  "https://host:8443?mail=me@example.com",
])("%s holds no secret", (address) => {
  expect(hidden(address)).toBe(address);
  expect(() => refuseSecretsIn([address])).not.toThrow();
});

test("a key that is plainly a sample is no secret, and hides none beside it", async () => {
  const samples = [`AKIA${"Q7".repeat(4)}EXAMPLE9`, "ghp_abcdefghijklmnopqrstuvwxyz", `sk-${"x".repeat(24)}`];
  const text = [...samples, `${samples[1]} ghp_${"a1".repeat(12)}`].join("\n");

  expect((await scanForSecrets(text, createRedactor([]))).map(({ line }) => line)).toEqual([4]);
  expect(await scanForSecrets(samples[1], createRedactor([samples[1]]))).toHaveLength(1);
});
