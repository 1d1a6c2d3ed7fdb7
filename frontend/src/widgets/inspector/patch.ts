export interface DiffLine {
  kind: "added" | "removed" | "context";
  text: string;
  /** Its number in the old file, and in the new. */
  before?: number;
  after?: number;
}

export type PatchRow =
  { kind: "hunk"; text: string } | { kind: "line"; left?: DiffLine | undefined; right?: DiffLine | undefined };

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

/** A unified patch as rows. Split, each removed line faces the added line that took its place. */
export function patchRows(patch: string, split: boolean): PatchRow[] {
  const rows: PatchRow[] = [];
  let before = 0;
  let after = 0;
  let inHunk = false;
  // The first removed line that has nothing beside it yet.
  let unpaired = 0;
  for (const raw of patch.split("\n")) {
    const hunk = HUNK.exec(raw);
    const text = raw.slice(1).replace(/\r$/, "");
    if (hunk) {
      before = Number(hunk[1]);
      after = Number(hunk[2]);
      inHunk = true;
      unpaired = rows.push({ kind: "hunk", text: raw });
    } else if (raw.startsWith("diff --git ")) inHunk = false;
    else if (inHunk && raw[0] === " ") {
      const line: DiffLine = { kind: "context", text, before: before++, after: after++ };
      unpaired = rows.push({ kind: "line", left: line, right: line });
    } else if (inHunk && raw[0] === "-") rows.push({ kind: "line", left: { kind: "removed", text, before: before++ } });
    else if (inHunk && raw[0] === "+") {
      const right: DiffLine = { kind: "added", text, after: after++ };
      const partner = rows[unpaired++];
      if (split && partner?.kind === "line") partner.right = right;
      else unpaired = rows.push({ kind: "line", right });
    } else if (!inHunk && /^(old|new) mode /.test(raw)) rows.push({ kind: "hunk", text: raw });
  }
  return rows;
}
