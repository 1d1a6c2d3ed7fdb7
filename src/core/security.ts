import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export function sha256(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

export function newToken(): string {
  return randomBytes(32).toString("hex");
}

export function tokensMatch(offered: string, expected: string): boolean {
  // Every token has the same, known length, so that tells nothing.
  const given = Buffer.from(offered);
  const wanted = Buffer.from(expected);
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

/** Whether what is sent there cannot be read on the way. */
export function isPrivate({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(hostname));
}
