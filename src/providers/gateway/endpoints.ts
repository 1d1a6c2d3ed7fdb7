import type { Provider } from "../profiles.ts";

export type Operation = "generate" | "stream" | "count" | "models";

/** People give a base URL with or without its version, so both are taken. */
export function endpointOf({ protocol, baseUrl }: Provider, operation: Operation, model = ""): string {
  const base = baseUrl.replace(/\/+$/, "");
  if (protocol === "anthropic") {
    return `${base.replace(/\/v1$/, "")}/v1/${{ models: "models?limit=1000", count: "messages/count_tokens", generate: "messages", stream: "messages" }[operation]}`;
  }
  if (protocol === "gemini") {
    const models = `${/\/v1\w*$/.test(base) ? base : `${base}/v1beta`}/models`;
    if (operation === "models") return `${models}?pageSize=1000`;
    return `${models}/${encodeURIComponent(model)}:${{ count: "countTokens", generate: "generateContent", stream: "streamGenerateContent?alt=sse" }[operation]}`;
  }
  const root = /\/\/.*\//.test(base) ? base : `${base}${protocol === "gigachat" ? "/api" : ""}/v1`;
  if (operation === "models") return `${protocol === "gigachat" ? root.replace(/\/v2$/, "/v1") : root}/models`;
  if (protocol !== "openai-responses") return `${root}/chat/completions`;
  return operation === "count" ? `${root}/responses/input_tokens` : `${root}/responses`;
}

export function headersFor({ protocol }: Provider, key: string): Record<string, string> {
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (protocol === "anthropic") headers["anthropic-version"] = "2023-06-01";
  if (!key) return headers;
  if (protocol === "anthropic") headers["x-api-key"] = key;
  else if (protocol === "gemini") headers["x-goog-api-key"] = key;
  else headers.authorization = `Bearer ${key}`;
  return headers;
}
