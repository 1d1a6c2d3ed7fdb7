import type { ChatRequest, Signature } from "../protocols/normalized/form.ts";
import { partsOf } from "../protocols/normalized/reading.ts";

// Only Gemini's own clients give a call's signature back, so the gateway remembers it for the others.

const MAX_LENGTH = 32 * 2 ** 20;

/** By provider, model and call id, oldest first. Another model would refuse a signature that is not its own. */
const signatures = new Map<string, Signature>();
let length = 0;

function forget(key: string): void {
  length -= signatures.get(key)?.value.length ?? 0;
  signatures.delete(key);
}

export function rememberSignature(signer: string, callId: string, signature: Signature): void {
  const key = `${signer} ${callId}`;
  forget(key);
  signatures.set(key, signature);
  length += signature.value.length;
  for (const oldest of signatures.keys()) {
    if (length <= MAX_LENGTH) break;
    forget(oldest);
  }
}

export function restoreSignatures(signer: string, { messages }: ChatRequest): void {
  if (signatures.size === 0) return;
  for (const { parts } of messages) {
    for (const call of partsOf(parts, "call")) {
      call.signature = signatures.get(`${signer} ${call.id}`) ?? call.signature;
    }
  }
}
