import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { DataFolder } from "../../core/data-folder.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { parseJson } from "../../core/json-codec.ts";
import { joined, type Message, say } from "../../core/messages/say.ts";
import { createGit, listChanges } from "../../projects/api.ts";
import { entriesOf, fileSteps, Receipt, type Verified } from "./models.ts";
import { splitPage } from "./page.ts";
import { chainHashes, fingerprintOf, isSigned, openSigner } from "./signing.ts";

const MIN_FINGERPRINT_LENGTH = 32;
const STRING_OR_KEY = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

const Page = z.strictObject({ receipt: z.unknown(), pageSignature: z.string() });
const RawChain = z.object({ entries: z.array(z.object({ entry: z.unknown() })) });

export interface VerifyOptions {
  folder: DataFolder;
  /** The fingerprint of another installation's key to accept. */
  key?: string | undefined;
  commit?: { ref: string; cwd: string; env: Environment } | undefined;
}

function invalid(why: Message, advice = say("receipts.askForOriginal")): GigaError {
  return new GigaError("receipt_invalid", joined([say("receipts.invalid", { why }), advice]));
}

const countKeys = (json: string): number => [...json.matchAll(STRING_OR_KEY)].filter(([, colon]) => colon).length;

function readReceipt(given: string): Receipt {
  // Line ends change when a file is mailed or checked out, and mean nothing.
  const text = given.replaceAll("\r\n", "\n");
  const page = text.trimStart().startsWith("{") ? undefined : splitPage(text);
  const json = page?.json ?? text;
  const parsed = parseJson(json);
  const wrapper = page && Page.safeParse(parsed).data;
  const raw = page ? wrapper?.receipt : parsed;
  const receipt = Receipt.safeParse(raw).data;
  // A key that is given twice shows one value to a reader and another to the parser.
  if (!receipt || countKeys(json) !== countKeys(JSON.stringify(parsed))) {
    throw invalid(say("receipts.notWhole"));
  }

  // Hashed as they were written, so that a field which this version does not know still counts.
  const hashes = chainHashes(RawChain.parse(raw).entries.map(({ entry }) => entry));
  const broken = receipt.entries.findIndex(({ hash }, index) => hash !== hashes[index]);
  if (broken !== -1) throw invalid(say("receipts.entryAltered", { number: broken + 1 }));
  if (!isSigned(hashes.at(-1) ?? "", receipt.signature, receipt.publicKey)) {
    throw invalid(say("receipts.wrongSignature"));
  }
  if (page && !isSigned(page.shown, wrapper?.pageSignature ?? "", receipt.publicKey)) {
    throw invalid(say("receipts.pageAltered"));
  }
  return receipt;
}

/** A commit is the change if the receipt names it, if it has the same tree, or if it takes the same steps. */
async function proveCommit(
  receipt: Receipt,
  { ref, cwd, env }: NonNullable<VerifyOptions["commit"]>,
): Promise<{ commit: string; warnings: Message[] }> {
  const git = createGit(cwd, { ...env, GIT_NO_REPLACE_OBJECTS: "1" });
  const lookUp = (name: string): Promise<string> =>
    git.read(["rev-parse", "--verify", "--quiet", "--end-of-options", name], { allow: [1, 128] });
  const commit = await lookUp(`${ref}^{commit}`);
  if (!commit) {
    throw new GigaError("not_found", say("receipts.notCommit", { ref, cwd }));
  }
  const tree = await lookUp(`${commit}^{tree}`);
  const parent = await lookUp(`${commit}^`);
  const [change] = entriesOf(receipt, "change");
  const recorded = change?.files.map(({ reviewed: _, ...step }) => step) ?? [];
  const landed = entriesOf(receipt, "landing").find((landing) => landing.commit === commit);
  async function takesSameSteps(): Promise<boolean> {
    if (!parent || recorded.length === 0) return false;
    return isDeepStrictEqual(fileSteps(await listChanges(git, { from: parent, to: commit })), recorded);
  }
  if (!landed && tree !== change?.commitTree && !(await takesSameSteps())) {
    throw invalid(say("receipts.otherChange", { ref }), say("receipts.compare"));
  }
  if (landed?.checked) {
    const inBatch = say("receipts.checkedInBatch", { ref, tree: landed.checked.tree.slice(0, 12) });
    return { commit, warnings: landed.checked.tree === tree ? [] : [inBatch] };
  }
  return {
    commit,
    warnings: change?.checks && change.checks.tree !== tree ? [say("receipts.treeUnchecked", { ref })] : [],
  };
}

/** Needs no service and no network. */
export async function verifyReceipt(text: string, { folder, key, commit }: VerifyOptions): Promise<Verified> {
  const receipt = readReceipt(text);
  const signer = fingerprintOf(receipt.publicKey);
  const given = key?.trim().toLowerCase();
  const isAccepted = given
    ? given.length >= MIN_FINGERPRINT_LENGTH && signer.startsWith(given)
    : existsSync(folder.receiptKey) && openSigner(folder).publicKey === receipt.publicKey;
  if (!isAccepted) {
    throw invalid(say("receipts.otherKey", { signer }), say("receipts.confirmKey"));
  }
  const proof = commit && (await proveCommit(receipt, commit));
  const [session] = entriesOf(receipt, "session");
  const [summary] = entriesOf(receipt, "summary");
  const recorded = summary?.warningMessages ?? summary?.warnings.map((message) => ({ message })) ?? [];
  const warnings = [...recorded, ...(proof?.warnings ?? [])];
  return {
    valid: true,
    key: signer,
    sessionId: session?.id ?? "",
    title: session?.title ?? "",
    commit: proof?.commit ?? null,
    warnings: warnings.map(({ message }) => message),
    warningMessages: warnings,
  };
}
