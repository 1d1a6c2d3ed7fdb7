import type { NativeTurn, SessionAccess, Transcript } from "../contracts/native.ts";
import type { Environment } from "../core/environment.ts";
import { derivedId } from "../core/ids.ts";
import { createRedactor, secretsIn } from "../core/redaction.ts";

export interface Imported {
  sessionId: string;
  added: number;
}

/** A conversation as redacted turns. A turn's id follows from its prompt, so reading it again gives the same ids. */
export function turnsOf(sessionId: string, { id, messages }: Transcript, env: Environment): NativeTurn[] {
  const turns = new Map<string, NativeTurn>();
  let current: NativeTurn | undefined;
  for (const message of messages) {
    if (message.role === "user") {
      current = { runId: derivedId("run", `${sessionId} ${id} ${message.time} ${message.text}`), messages: [] };
      turns.set(current.runId, current);
    }
    current?.messages.push(message);
  }
  return createRedactor(secretsIn(env)).value([...turns.values()]);
}

/** One conversation always becomes the same session, so a second import adds only the turns that are new. */
export async function importConversation(
  sessions: SessionAccess,
  project: string,
  transcript: Transcript,
  env: Environment,
): Promise<Imported> {
  const sessionId = derivedId("ses", `${transcript.agent} ${transcript.id}`);
  const turns = turnsOf(sessionId, transcript, env);
  return { sessionId, added: await sessions.import({ id: sessionId, project }, transcript.agent, turns) };
}
