import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, sign, verify } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import type { DataFolder } from "../../core/data-folder.ts";
import { writeAtomically } from "../../core/files.ts";
import { sha256 } from "../../core/security.ts";
import type { Receipt, ReceiptEntry } from "./models.ts";

const publicKeyOf = (key: KeyObject): string =>
  createPublicKey(key).export({ type: "spki", format: "der" }).toString("base64");

export const fingerprintOf = (publicKey: string): string => sha256(Buffer.from(publicKey, "base64"));

export interface Signer {
  publicKey: string;
  sign(text: string): string;
}

/** This installation's key, which is made on first use. */
export function openSigner(folder: DataFolder): Signer {
  if (!existsSync(folder.receiptKey)) {
    writeAtomically(
      folder.receiptKey,
      generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }),
    );
  }
  const key = createPrivateKey(readFileSync(folder.receiptKey));
  return { publicKey: publicKeyOf(key), sign: (text) => sign(null, Buffer.from(text), key).toString("base64") };
}

export function isSigned(text: string, signature: string, publicKey: string): boolean {
  // Base64 decoding forgives stray characters, which would be an alteration that went unnoticed.
  if ([signature, publicKey].some((encoded) => Buffer.from(encoded, "base64").toString("base64") !== encoded)) {
    return false;
  }
  try {
    return verify(
      null,
      Buffer.from(text),
      { key: Buffer.from(publicKey, "base64"), type: "spki", format: "der" },
      Buffer.from(signature, "base64"),
    );
  } catch {
    return false;
  }
}

export function chainHashes(entries: readonly unknown[]): string[] {
  let previous = "gigaloom-receipt/1";
  return entries.map((entry) => {
    previous = sha256(previous + JSON.stringify(entry));
    return previous;
  });
}

export function seal(entries: ReceiptEntry[], signer: Signer): Receipt {
  const hashes = chainHashes(entries);
  const chain = entries.map((entry, index) => ({ entry, hash: hashes[index] ?? "" }));
  return {
    format: "gigaloom-receipt/1",
    entries: chain,
    publicKey: signer.publicKey,
    signature: signer.sign(hashes.at(-1) ?? ""),
  };
}
