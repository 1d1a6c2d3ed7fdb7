import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import type { Said } from "../core/messages/say.ts";
import type { RunSettings } from "./execution.ts";

export const Price = z
  .strictObject({ input: z.number().min(0), output: z.number().min(0), cached: z.number().min(0).optional() })
  .describe("US dollars for a million tokens");
export type Price = z.infer<typeof Price>;

/** Gives what the tokens of one request cost, in US dollars. */
export type Pricer = (tokens: Omit<MeteredRequest, "costUsd">) => number;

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
  onNotice?(code: string, message: Said): void;
  /** The provider is down, or refused for lack of allowance or credit, and no fallback took over. */
  onLimit?(answer: { status: number; text: string; waitMs: number | undefined }): void;
}

/** What a run needs from providers and accounts. */
export interface ModelAccess {
  /** Refuses a provider, model or budget that cannot work. Resolves with the model to use. */
  check(settings: Pick<RunSettings, "provider" | "model" | "maxCostUsd">, env: Environment): Promise<string>;
  /** By the provider's prices, else by the user's `own`, else by the vendor's list. Nothing when none has the model. */
  pricerFor(
    model: string,
    provider: string | null | undefined,
    own: Record<string, Price>,
  ): Promise<Pricer | undefined>;
  /** The key works until `close`. */
  grant(grant: RouteGrant): { route: ModelRoute; close(): void };
  /** Without any provider's key, and able to reach loopback past a proxy. */
  withoutKeys(env: Environment): Environment;
  accountFolder(agent: string, account: string): string;
}
