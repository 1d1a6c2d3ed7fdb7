import { hasWords, withComments } from "../contracts/comment-words.ts";
import { toGigaError } from "../core/errors.ts";
import { countOf } from "../core/text.ts";
import type { LineComment } from "../review/api.ts";
import type { Cli } from "./context.ts";

export async function unsentComments(cli: Cli, id: string): Promise<LineComment[]> {
  return (await cli.call("GET /api/sessions/{id}/comments", { id, query: {} })).items.filter(hasWords);
}

export async function removeComments(cli: Cli, id: string, comments: LineComment[]): Promise<void> {
  await cli.call("POST /api/sessions/{id}/comments/remove", { id, body: { comments } });
}

/** The comments are removed only once the service has taken the message. */
export async function sendWithComments<Reply>(
  cli: Cli,
  id: string | null,
  text: string,
  send: (message: string) => Promise<Reply>,
): Promise<Reply> {
  // A task outlives its session.
  const unlessGone = (error: unknown) => (toGigaError(error).code === "not_found" ? [] : Promise.reject(error));
  const comments = id ? await unsentComments(cli, id).catch(unlessGone) : [];
  const reply = await send(withComments(text, comments));
  if (!id || comments.length === 0) return reply;
  await removeComments(cli, id, comments);
  cli.out.aside(`Sent ${countOf(comments.length, "comment")} to the agent.`);
  return reply;
}
