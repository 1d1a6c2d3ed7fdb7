import { messageOf } from "../../core/errors.ts";
import type { AutomationDeps } from "../models.ts";
import type { AttentionItem } from "./service.ts";

const SETTLE_MS = 200;

/** Posts each new thing that needs a person to the user's webhook: its kind and title, and none of its content. */
export function startWebhook({ userConfig, logger }: AutomationDeps, list: () => AttentionItem[]): () => void {
  const since = new Date().toISOString();
  let told = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  async function post(): Promise<void> {
    timer = undefined;
    const { webhook } = userConfig();
    if (!webhook) return;
    const items = list().filter(({ time }) => time >= since);
    const fresh = items.filter(({ id }) => !told.has(id));
    told = new Set(items.map(({ id }) => id));
    for (const { id, kind, title, project } of fresh) {
      const body = JSON.stringify({ id, kind, title, project, text: `${title}: ${kind}` });
      const response = await fetch(webhook, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
        signal: AbortSignal.timeout(10_000),
      });
      if (!response.ok) logger.info(`The webhook answered ${response.status}.`);
    }
  }
  return () => {
    if (!timer)
      timer = setTimeout(
        () => post().catch((error) => logger.info(`The webhook failed: ${messageOf(error)}`)),
        SETTLE_MS,
      ).unref();
  };
}
