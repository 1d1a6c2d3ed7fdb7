import { useRef, useState } from "react";
import type { Diff } from "../../../../../src/review/api.ts";
import { call } from "../../../shared/api/client.ts";
import { said } from "../../../shared/lib/said.ts";
import type { DiffFile } from "./diff-rows.tsx";

export interface LoadedPatch {
  /** As it was listed when this was asked for. */
  file: DiffFile;
  identity: string;
  patch: string;
  truncated: boolean;
  isGenerated: boolean;
  failure?: string;
}

/** Changes when either side of the file does, so a patch is kept while other files change. */
export const identityOf = (diff: Diff, file: DiffFile): string =>
  `${diff.from} ${file.mode} ${file.object} ${file.oldPath} ${file.path}`;

/** The latest patch of each path. One that is out of date stays until `load` has brought the next. */
export function usePatches(diff: Diff) {
  const [patches, setPatches] = useState<ReadonlyMap<string, LoadedPatch>>(new Map());
  const asked = useRef(new Map<string, string>());

  async function load(file: DiffFile): Promise<void> {
    const { path, oldPath } = file;
    const identity = identityOf(diff, file);
    if (asked.current.get(path) === identity) return;
    asked.current.set(path, identity);
    const query = { from: diff.from, to: diff.to, path: oldPath ? [oldPath, path] : [path] };
    const loaded = await call("GET /api/sessions/{id}/diff/file", { id: diff.sessionId, query }).catch(
      (error: Error) => ({ patch: "", truncated: false, isGenerated: false, failure: said(error) }),
    );
    if (asked.current.get(path) !== identity) return;
    setPatches((known) => new Map(known).set(path, { ...loaded, file, identity }));
  }

  function forgetFailures(): void {
    const failed = [...patches.keys()].filter((path) => patches.get(path)?.failure);
    for (const path of failed) asked.current.delete(path);
    if (failed.length > 0) setPatches((known) => new Map([...known].filter(([path]) => !failed.includes(path))));
  }

  return { patches, load, forgetFailures };
}
