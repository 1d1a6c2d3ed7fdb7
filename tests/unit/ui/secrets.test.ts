import { expect, test } from "vitest";
import { mayHoldSecret } from "../../../frontend/src/shared/lib/secrets.ts";

test("text that may hold a secret is told from text that only speaks of one", () => {
  const secrets = [
    `use ghp_${"a".repeat(36)} for it`,
    "DATABASE=postgres npm test",
    "curl -H 'Authorization: Bearer abc'",
    "deploy --api-key abc",
    '{"token": "abc"}',
    "https://example.com/catalog?api_key=abc",
    "https://abc@example.com/skills.git",
  ];
  const plain = ["Refresh the token when it expires", "npm test -- --grep key", "https://example.com/@scope/name"];

  expect(secrets.filter((text) => !mayHoldSecret(text))).toEqual([]);
  expect(plain.filter(mayHoldSecret)).toEqual([]);
});
