import { isUtf8 } from "node:buffer";

// What some agent takes natively. The content decides, since a name can be wrong or missing.
const SIGNATURES: [mime: string, extension: string, start: RegExp][] = [
  ["image/png", ".png", /^89504e470d0a1a0a/],
  ["image/jpeg", ".jpg", /^ffd8ff/],
  ["image/gif", ".gif", /^474946383[79]61/],
  ["image/webp", ".webp", /^52494646.{8}57454250/],
  ["application/pdf", ".pdf", /^255044462d/],
];

export function detectMime(content: Buffer): string {
  const start = content.toString("hex", 0, 12);
  const known = SIGNATURES.find(([, , signature]) => signature.test(start))?.[0];
  return known ?? (isUtf8(content) && !content.includes(0) ? "text/plain" : "application/octet-stream");
}

export const extensionFor = (mime: string): string => SIGNATURES.find(([known]) => known === mime)?.[1] ?? "";
