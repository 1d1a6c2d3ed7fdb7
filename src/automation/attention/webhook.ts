import * as z from "zod";
import { Message } from "../../contracts/serialization.ts";
import { timestamp } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import { Reason } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { fetchWith, reasonOf } from "../../core/network.ts";
import { asProblem } from "../../core/problems.ts";
import type { Records } from "../../runtime/api.ts";
import type { AutomationDeps } from "../models.ts";
import type { Happening } from "./news.ts";
import { type Delivery, FORMATS, Post } from "./posts.ts";

const SETTLE_MS = 200;
const TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;
const MAX_UNSENT = 1000;
/** Any other status from 400 to 499 says that the same post will never be taken. */
const TRY_AGAIN = [408, 425, 429];

const WebhookOutbox = z.object({
  /** When the webhook was set. What is older is not news. */
  since: z.string(),
  /** The inbox's items that have been queued, so that none is queued twice. */
  queued: z.array(z.string()),
  /** Oldest first. A post leaves only when the receiver has accepted it, or refused it for good. */
  unsent: z.array(Post),
  problem: z.string().nullable(),
  problemMessage: Message.optional(),
  /** The posts that were set aside since the receiver last took one. */
  refused: z.object({ count: z.int(), status: z.int() }).nullable().default(null),
});
type WebhookOutbox = z.infer<typeof WebhookOutbox>;

export function webhookOutbox(records: Records): WebhookOutbox | undefined {
  return WebhookOutbox.safeParse(records.recall("webhook", "outbox")).data;
}

/** Gives the status with which the receiver refused it for good, if it did. */
async function send(
  url: string,
  id: string,
  { headers, body }: Delivery,
  env: Environment,
): Promise<number | undefined> {
  const response = await fetchWith(env, TIMEOUT_MS)(url, {
    method: "POST",
    // A post whose answer was lost is sent again, and this lets the receiver tell.
    headers: { ...headers, "idempotency-key": id },
    body,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  const { ok, status } = response;
  if (ok) return undefined;
  if (status >= 400 && status < 500 && !TRY_AGAIN.includes(status)) return status;
  throw new Reason(say("system.answeredStatus", { status }));
}

type Deps = Pick<AutomationDeps, "userConfig" | "logger" | "clock" | "runtime" | "serviceEnvironment">;

/** Posts each new happening to the user's webhook. Returns the function to call when there may be one. */
export function startWebhook(deps: Deps, list: () => Happening[]): () => void {
  const { userConfig, logger, clock } = deps;
  const { records } = deps.runtime;
  let lastLook = timestamp(clock);
  let retryMs = FIRST_RETRY_MS;
  let isSending = false;
  let isLookDue = false;

  const read = (): WebhookOutbox =>
    webhookOutbox(records) ?? { since: lastLook, queued: [], unsent: [], problem: null, refused: null };
  const update = (change: Partial<WebhookOutbox>): void => records.note("webhook", "outbox", { ...read(), ...change });

  function queueNews(): void {
    const { since, queued, unsent } = read();
    const items = list().filter(({ time }) => time >= since);
    const posts = items
      .filter(({ id }) => !queued.includes(id))
      .sort((one, other) => one.time.localeCompare(other.time))
      .map(({ tell }) => Post.parse(tell()));
    if (posts.length === 0 && webhookOutbox(records)) return;
    update({ queued: items.map(({ id }) => id), unsent: [...unsent, ...posts].slice(-MAX_UNSENT) });
  }

  /** Sends in order until none is left or one fails, which is then tried again after a growing pause. */
  async function sendUnsent(): Promise<void> {
    try {
      for (let [post] = read().unsent; post; [post] = read().unsent) {
        const { webhook, webhook_format: format } = userConfig();
        if (!webhook) break;
        const sent = post.id;
        const status = await send(webhook, sent, FORMATS[format](post), await deps.serviceEnvironment());
        if (status) logger.info(`The webhook answered ${status} to ${sent}, which is set aside.`);
        const refused = status ? { status, count: (read().refused?.count ?? 0) + 1 } : null;
        update({
          unsent: read().unsent.filter(({ id }) => id !== sent),
          problem: null,
          problemMessage: undefined,
          refused,
        });
        retryMs = FIRST_RETRY_MS;
      }
      isSending = false;
    } catch (error) {
      setTimeout(() => sendUnsent().catch(logFailure), retryMs).unref();
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      const { problem, problemMessage } = asProblem(reasonOf(error));
      if (problem === read().problem) return;
      logger.info(`The webhook failed, and will be tried again: ${problem}`);
      update({ problem, problemMessage });
    }
  }

  async function look(): Promise<void> {
    isLookDue = false;
    if (!userConfig().webhook) {
      lastLook = timestamp(clock);
      if (webhookOutbox(records)) records.note("webhook", "outbox", null);
      return;
    }
    queueNews();
    if (isSending) return;
    isSending = true;
    await sendUnsent();
  }

  function logFailure(error: unknown): void {
    logger.error("Could not keep the webhook's outbox", error);
  }

  function lookSoon(): void {
    if (isLookDue) return;
    isLookDue = true;
    setTimeout(() => look().catch(logFailure), SETTLE_MS).unref();
  }

  lookSoon();
  return lookSoon;
}
