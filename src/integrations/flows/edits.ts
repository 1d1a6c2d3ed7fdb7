import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../core/json-codec.ts";

interface Versions {
  /** As it was installed. */
  installed: unknown;
  /** As the user has it. */
  edited: unknown;
  /** As the package has it now. */
  wanted: unknown;
}

/** Carries the user's edits over to a package's next version. Where both changed one thing, the package wins. */
export function withEdits({ installed, edited, wanted }: Versions): { value: unknown; losesEdits: boolean } {
  if (isDeepStrictEqual(edited, installed) || isDeepStrictEqual(edited, wanted)) {
    return { value: wanted, losesEdits: false };
  }
  if (isDeepStrictEqual(wanted, installed)) return { value: edited, losesEdits: false };
  if (!isRecord(edited) || !isRecord(wanted)) return { value: wanted, losesEdits: true };

  const before = isRecord(installed) ? installed : {};
  const fields = Object.keys({ ...wanted, ...edited }).map((key) => ({
    key,
    ...withEdits({ installed: before[key], edited: edited[key], wanted: wanted[key] }),
  }));
  const kept = fields.filter(({ value }) => value !== undefined);
  return {
    value: Object.fromEntries(kept.map(({ key, value }) => [key, value])),
    losesEdits: fields.some(({ losesEdits }) => losesEdits),
  };
}
