import { newToken, sha256 } from "../../core/security.ts";
import type { Pty } from "./pty.ts";

const TICKET_MS = 30_000;

export interface Admission {
  pty: Pty;
  signedOut: AbortSignal | undefined;
}

/** A browser cannot put a header on a WebSocket, so a request that did carry one gets a ticket for it. */
export function createTickets() {
  const issued = new Map<string, Admission>();
  return {
    issue(admission: Admission): string {
      const ticket = newToken();
      issued.set(sha256(ticket), admission);
      setTimeout(() => issued.delete(sha256(ticket)), TICKET_MS).unref();
      return ticket;
    },
    redeem(ticket: string): Admission | undefined {
      const admission = issued.get(sha256(ticket));
      issued.delete(sha256(ticket));
      return admission?.signedOut?.aborted ? undefined : admission;
    },
  };
}
