import * as z from "zod";
import { timestamp } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import { fetchWith, reasonOf } from "../../core/network.ts";
import type { Records } from "../../runtime/api.ts";
import type { AutomationDeps } from "../models.ts";
import type { AttentionItem } from "./service.ts";

const SETTLE_MS = 200;
const TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;
const MAX_UNSENT = 1000;

const Post = z.object({ id: z.string(), kind: z.string(), title: z.string(), project: z.string(), text: z.string() });
type Post = z.infer<typeof Post>;

const WebhookOutbox = z.object({
  /** When the webhook was set. What is older is not news. */
  since: z.string(),
  /** The inbox's items that have been queued, so that none is queued twice. */
  queued: z.array(z.string()),
  /** Oldest first. A post leaves only when the receiver has accepted it. */
  unsent: z.array(Post),
  problem: z.string().nullable(),
});
type WebhookOutbox = z.infer<typeof WebhookOutbox>;

export function webhookOutbox(records: Records): WebhookOutbox | undefined {
  return WebhookOutbox.safeParse(records.recall("webhook", "outbox")).data;
}

async function send(url: string, post: Post, env: Environment): Promise<void> {
  const response = await fetchWith(env, TIMEOUT_MS)(url, {
    method: "POST",
    // A post whose answer was lost is sent again, and this lets the receiver tell.
    headers: { "content-type": "application/json", "idempotency-key": post.id },
    body: JSON.stringify(post),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}

type Deps = Pick<AutomationDeps, "userConfig" | "logger" | "clock" | "runtime" | "serviceEnvironment">;

/**
 * Posts each new thing that needs a person to the user's webhook: its kind and title, and no content but a backlog's
 * report.
 * Returns the function to call when the inbox may have changed.
 */
export function startWebhook(
  deps: Deps,
  list: () => AttentionItem[],
  reportOn?: (item: AttentionItem) => string | undefined,
): () => void {
  const { userConfig, logger, clock } = deps;
  const { records } = deps.runtime;
  let lastLook = timestamp(clock);
  let retryMs = FIRST_RETRY_MS;
  let isSending = false;
  let isLookDue = false;

  const read = (): WebhookOutbox =>
    webhookOutbox(records) ?? { since: lastLook, queued: [], unsent: [], problem: null };
  const update = (change: Partial<WebhookOutbox>): void => records.note("webhook", "outbox", { ...read(), ...change });

  function queueNews(): void {
    const { since, queued, unsent } = read();
    const items = list().filter(({ time }) => time >= since);
    const posts = items
      .filter(({ id }) => !queued.includes(id))
      .sort((one, other) => one.time.localeCompare(other.time))
      .map((item) => {
        const { id, kind, title, project } = item;
        return { id, kind, title, project, text: [`${title}: ${kind}`, reportOn?.(item)].filter(Boolean).join("\n") };
      });
    if (posts.length === 0 && webhookOutbox(records)) return;
    update({ queued: items.map(({ id }) => id), unsent: [...unsent, ...posts].slice(-MAX_UNSENT) });
  }

  /** Sends in order until none is left or one fails, which is then tried again after a growing pause. */
  async function sendUnsent(): Promise<void> {
    try {
      for (let [post] = read().unsent; post; [post] = read().unsent) {
        const { webhook } = userConfig();
        if (!webhook) break;
        await send(webhook, post, await deps.serviceEnvironment());
        const sent = post.id;
        update({ unsent: read().unsent.filter(({ id }) => id !== sent), problem: null });
        retryMs = FIRST_RETRY_MS;
      }
      isSending = false;
    } catch (error) {
      setTimeout(() => sendUnsent().catch(logFailure), retryMs).unref();
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      const problem = reasonOf(error).message;
      if (problem === read().problem) return;
      logger.info(`The webhook failed, and will be tried again: ${problem}`);
      update({ problem });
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
