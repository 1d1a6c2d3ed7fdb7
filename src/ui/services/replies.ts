import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { sha256 } from "../../core/security.ts";

const KEPT_REPLIES = 200;

/** Answers a request that comes again with the same Idempotency-Key as it answered the first, and does nothing twice. */
export type Replies = (key: string, request: unknown, handle: () => Promise<unknown>) => Promise<unknown>;

/** They are kept in memory, so they cover a reply that was lost and not a restart. A failure is not kept. */
export function createReplies(): Replies {
  const kept = new Map<string, { digest: string; reply: Promise<unknown> }>();
  return (key, request, handle) => {
    const digest = sha256(JSON.stringify(request));
    const known = kept.get(key);
    if (known?.digest === digest) return known.reply;
    if (known) {
      throw new GigaError("conflict", say("api.keyReused"));
    }
    const reply = handle();
    reply.catch(() => kept.delete(key));
    kept.set(key, { digest, reply });
    const [oldest] = kept.keys();
    if (oldest && kept.size > KEPT_REPLIES) kept.delete(oldest);
    return reply;
  };
}
