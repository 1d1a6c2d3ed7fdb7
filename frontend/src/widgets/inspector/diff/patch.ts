export interface DiffLine {
  kind: "added" | "removed" | "context";
  text: string;
  /** Its number in the old file, and in the new. */
  before?: number;
  after?: number;
  /** The text that it took the place of, or that took its place. */
  other?: string;
  /** Set where the end of the line is itself part of the change. */
  ending?: "crlf" | "none" | undefined;
}

export type PatchRow =
  | { kind: "hunk"; text: string; header: string }
  | { kind: "line"; left?: DiffLine | undefined; right?: DiffLine | undefined };

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

const CRLF_LINE = /\r\n/;
const LF_LINE = /\n[ +-][^\n]*(?<!\r)\n(?!\\)/;

/** A unified patch as rows. Split, each removed line faces the added line that took its place. */
export function patchRows(patch: string, split: boolean): PatchRow[] {
  const rows: PatchRow[] = [];
  let before = 0;
  let after = 0;
  let inHunk = false;
  // The first removed line that has nothing beside it yet.
  let unpaired = 0;
  let removed: DiffLine[] = [];
  let latest: DiffLine | undefined;
  const hasMixedEndings = CRLF_LINE.test(patch) && LF_LINE.test(patch.slice(patch.indexOf("\n@@ ")));
  for (const raw of patch.split("\n")) {
    const hunk = HUNK.exec(raw);
    const text = raw.slice(1).replace(/\r$/, "");
    const ending = hasMixedEndings && raw.endsWith("\r") ? "crlf" : undefined;
    if (hunk || raw[0] === " ") removed = [];
    if (hunk) {
      before = Number(hunk[1]);
      after = Number(hunk[2]);
      inHunk = true;
      unpaired = rows.push({ kind: "hunk", text: raw, header: hunk[0] });
    } else if (!inHunk || raw.startsWith("diff --git ")) {
      inHunk = false;
    } else if (raw[0] === " ") {
      latest = { kind: "context", text, before: before++, after: after++ };
      unpaired = rows.push({ kind: "line", left: latest, right: latest });
    } else if (raw[0] === "-") {
      latest = { kind: "removed", text, ending, before: before++ };
      rows.push({ kind: "line", left: latest });
      removed.push(latest);
    } else if (raw[0] === "+") {
      latest = { kind: "added", text, ending, after: after++ };
      const replaced = removed.shift();
      if (replaced) [replaced.other, latest.other] = [text, replaced.text];
      const partner = rows[unpaired++];
      if (split && partner?.kind === "line") partner.right = latest;
      else unpaired = rows.push({ kind: "line", right: latest });
    } else if (raw[0] === "\\" && latest && latest.kind !== "context") {
      latest.ending = "none";
    }
  }
  return rows;
}
