import * as z from "zod";
import { createLimiter, type Limiter } from "../../core/concurrency.ts";
import { parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { truncate } from "../../core/text.ts";
import type { Provider } from "../profiles.ts";
import { ModelError } from "../protocols/normalized/form.ts";
import { readAs } from "../protocols/normalized/reading.ts";
import { endpointOf, headersFor } from "./endpoints.ts";
import { gigaChatToken } from "./gigachat-session.ts";
import { type Destination, type Receiver, send } from "./transport.ts";

/** A provider, with the key to use it. */
export interface Upstream extends Destination {
  model: string;
  key: string;
}

const ModelList = z.looseObject({
  data: z.array(z.object({ id: z.string() })).nullish(),
  models: z.array(z.object({ name: z.string() })).nullish(),
});

const limiters = new WeakMap<Provider, Limiter>();

export function withSlot<T>(provider: Provider, work: () => Promise<T>): Promise<T> {
  if (!provider.concurrency) return work();
  const limiter = limiters.get(provider) ?? createLimiter(provider.concurrency);
  limiters.set(provider, limiter);
  return limiter(work);
}

/** Runs `work` with what the provider takes as a key. For GigaChat that is a token, which is renewed once if refused. */
export async function withCredential<T>(
  upstream: Omit<Upstream, "model">,
  work: (credential: string) => Promise<T>,
): Promise<T> {
  const { provider, key } = upstream;
  if (provider.protocol !== "gigachat") return work(key);
  const token = await gigaChatToken(upstream, key);
  return work(token).catch(async (error) => {
    if (!(error instanceof ModelError) || error.status !== 401) throw error;
    return work(await gigaChatToken(upstream, key, token));
  });
}

export async function listModels(upstream: Omit<Upstream, "model">): Promise<string[]> {
  const { provider } = upstream;
  const receiver: Receiver = { onCancelable: (cancel) => void setTimeout(cancel, 15_000).unref() };
  const text = await withCredential(upstream, (key) =>
    send(upstream, { url: endpointOf(provider, "models"), headers: headersFor(provider, key) }, receiver),
  );
  const { data, models, ...rest } = readAs(ModelList, parseJson(text), 502);
  // Some providers answer 200 and put the error in the body.
  if (!data && !models && Object.keys(rest).some((key) => key !== "object")) {
    throw new ModelError(
      502,
      say("providers.noModelList", { provider: provider.id, answer: truncate(text.trim(), 300) }),
    );
  }
  return data?.map(({ id }) => id) ?? models?.map(({ name }) => name.replace(/^models\//, "")) ?? [];
}
