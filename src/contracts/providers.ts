import type { Environment } from "../core/environment.ts";
import type { Message } from "../core/messages/say.ts";
import type { RunSettings } from "./execution.ts";

/** Where an agent sends its model requests instead of to its own provider. */
export interface ModelRoute {
  url: string;
  key: string;
  model: string;
}

export interface MeteredRequest {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** Null when the model has no price. */
  costUsd: number | null;
}

export interface RouteGrant {
  key: string;
  provider: string;
  model: string;
  /** Holds the provider's secret, if that is a variable. */
  env: Environment;
  onUsage?(usage: MeteredRequest): void;
  onNotice?(code: string, message: Message): void;
  /** The provider answered 429, and no fallback took over. `waitMs` is from its Retry-After. */
  onLimit?(answer: { text: string; waitMs: number | undefined }): void;
}

/** What a run needs from providers and accounts. */
export interface ModelAccess {
  /** Refuses a provider, model or budget that cannot work. Resolves with the model to use. */
  check(settings: Pick<RunSettings, "provider" | "model" | "maxCostUsd">, env: Environment): Promise<string>;
  /** The key works until `close`. */
  grant(grant: RouteGrant): { route: ModelRoute; close(): void };
  /** Without any provider's key, and able to reach loopback past a proxy. */
  withoutKeys(env: Environment): Environment;
  accountFolder(agent: string, account: string): string;
}
