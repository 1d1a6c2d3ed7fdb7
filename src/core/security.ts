import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export function sha256(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

export function newToken(): string {
  return randomBytes(32).toString("hex");
}

export function tokensMatch(offered: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(offered)), Buffer.from(sha256(expected)));
}
