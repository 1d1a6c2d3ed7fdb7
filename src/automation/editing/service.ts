import { mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { decodeUsersText, writeAtomically } from "../../core/files.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { sha256 } from "../../core/security.ts";
import { PROJECT_CONFIG_FILE } from "../../projects/api.ts";
import type { Definitions } from "../definitions.ts";
import type { AutomationDeps } from "../models.ts";
import { type StateStore, stateStoreOf } from "../schedules/state.ts";
import { BUILT_IN, kindAt, nameAt, readDraft, requireUnused } from "./drafts.ts";
import type { DraftReport, ProjectFile } from "./models.ts";
import { TEMPLATES } from "./templates.ts";

const BOM = "\ufeff";

/** Edits the files under a project's `.giga/` as text, so that comments and layout stay. */
export interface Editing {
  read(root: string, path: string): Promise<ProjectFile>;
  /** Says what is wrong with a text, or what it would do. Nothing is written. */
  check(root: string, path: string, text: string): Promise<DraftReport>;
  /** `expect` is the digest that the edit began from. A text with a fault is refused. */
  save(root: string, path: string, text: string, expect: string | null): Promise<ProjectFile>;
  /** Refused while another file names it. */
  remove(root: string, path: string, expect: string): Promise<ProjectFile>;
}

function placeOf(root: string, path: string): string {
  const real = resolveLinks(join(root, path));
  if (isInside(root, real)) return real;
  throw new GigaError("forbidden", say("automation.leadsOutOfProject", { path }));
}

function bytesAt(real: string): Buffer | undefined {
  return statSync(real, { throwIfNoEntry: false })?.isFile() ? readFileSync(real) : undefined;
}

function requireUnchanged(path: string, present: Buffer | undefined, expect: string | null): void {
  if ((present ? sha256(present) : null) === expect) return;
  throw new GigaError("stale_review", say("automation.changedElsewhere", { path }));
}

/** An editor works with plain line feeds. The file keeps the endings and the byte order mark that it had. */
function inStyleOf(before: string, text: string): string {
  const mark = before.startsWith(BOM) && !text.startsWith(BOM) ? BOM : "";
  return mark + (before.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text);
}

export function createEditing(deps: AutomationDeps, definitions: Definitions): Editing {
  const { projects } = deps;
  const understand = (root: string, path: string, text: string) => readDraft({ deps, definitions, root }, path, text);

  function scheduleAt(root: string, path: string): StateStore | undefined {
    if (path === PROJECT_CONFIG_FILE || kindAt(path) !== "schedules") return undefined;
    return stateStoreOf(deps.runtime.records, root, nameAt(path));
  }

  async function templateOf(root: string, path: string): Promise<string> {
    if (path === PROJECT_CONFIG_FILE) return (await projects.bootstrap.plan(root)).content;
    const builtIn = new Map(Object.entries(BUILT_IN[kindAt(path)] ?? {}));
    return builtIn.get(nameAt(path)) ?? TEMPLATES[kindAt(path)];
  }

  async function read(root: string, path: string): Promise<ProjectFile> {
    const bytes = bytesAt(placeOf(root, path));
    if (!bytes) return { path, text: await templateOf(root, path), digest: null };
    return { path, text: decodeUsersText(path, bytes).replace(/\r\n?/g, "\n"), digest: sha256(bytes) };
  }

  /** Settings that cannot be read were not in effect, so nobody has judged them. */
  function waitsForTrust(root: string, path: string): boolean {
    try {
      const { trusted, settings, files } = projects.trust.policyOf(root).trust;
      return !trusted && (path === PROJECT_CONFIG_FILE ? settings.length > 0 : files.includes(path));
    } catch {
      return true;
    }
  }

  return {
    read,
    async check(root, path, text) {
      const clean: DraftReport = { problem: null, warnings: [], steps: [], next: [] };
      try {
        return { ...clean, ...(await understand(root, path, text)) };
      } catch (error) {
        if (!(error instanceof GigaError)) throw error;
        // The editor shows the problem on its line, so the file's name is left out.
        const { line = 1, problem = error } = error.id === "input.faultAt" ? (error.params ?? {}) : {};
        const words = say("general.same", { words: problem as Message });
        return { ...clean, problem: { code: error.code, ...words, line: Number(line) } };
      }
    },
    async save(root, path, text, expect) {
      await understand(root, path, text);
      // Nothing is awaited from here on, so no other save can come between the comparison and the write.
      const real = placeOf(root, path);
      const present = bytesAt(real);
      requireUnchanged(path, present, expect);
      // The user's own words need no second look. What came from someone else, and still waits for trust, does.
      const wasWaiting = waitsForTrust(root, path);
      mkdirSync(dirname(real), { recursive: true });
      writeAtomically(real, inStyleOf(present?.toString() ?? "", text), present ? statSync(real).mode : 0o644);
      // However much an edit here changes, it is the same schedule.
      if (present) scheduleAt(root, path)?.update({ outline: undefined });
      else scheduleAt(root, path)?.forget();
      if (!wasWaiting) projects.trust.grantFile(root, path);
      return read(root, path);
    },
    async remove(root, path, expect) {
      const removed = await read(root, path);
      await requireUnused({ deps, definitions, root }, path);
      requireUnchanged(path, bytesAt(placeOf(root, path)), expect);
      rmSync(join(root, path));
      scheduleAt(root, path)?.forget();
      return removed;
    },
  };
}
