import { type Advice, joined, type Message, say } from "./messages/say.ts";
export const EXIT = {
  ok: 0,
  checkFailed: 1,
  usage: 2,
  authentication: 10,
  refused: 20,
  agentFailed: 30,
  stopped: 40,
  conflict: 50,
  bug: 70,
} as const;

/** Every error that a user can meet, with its exit code and HTTP status. */
const CODES = {
  check_failed: [EXIT.checkFailed, 422],
  held: [EXIT.checkFailed, 422],
  command_failed: [EXIT.checkFailed, 422],
  branch_failing: [EXIT.checkFailed, 422],
  setup_failed: [EXIT.checkFailed, 422],
  receipt_invalid: [EXIT.checkFailed, 422],

  invalid_input: [EXIT.usage, 400],
  invalid_config: [EXIT.usage, 400],
  too_large: [EXIT.usage, 413],
  not_found: [EXIT.usage, 404],
  ambiguous_id: [EXIT.usage, 400],
  unknown_agent: [EXIT.usage, 400],
  unsupported_setting: [EXIT.usage, 400],
  confirmation_required: [EXIT.usage, 400],
  not_a_repository: [EXIT.usage, 400],
  repository_has_no_commits: [EXIT.usage, 400],
  git_missing: [EXIT.usage, 400],

  unauthorized: [EXIT.authentication, 401],
  agent_signed_out: [EXIT.authentication, 502],

  forbidden: [EXIT.refused, 403],
  project_not_trusted: [EXIT.refused, 403],
  rule_not_enforceable: [EXIT.refused, 403],
  sandbox_unavailable: [EXIT.refused, 424],
  read_only_violated: [EXIT.refused, 403],
  sensitive_content: [EXIT.refused, 403],

  agent_not_installed: [EXIT.agentFailed, 424],
  agent_failed: [EXIT.agentFailed, 502],
  needs_answer: [EXIT.agentFailed, 422],
  agent_crashed: [EXIT.agentFailed, 502],
  agent_unresponsive: [EXIT.agentFailed, 504],
  rate_limited: [EXIT.agentFailed, 429],
  provider_unavailable: [EXIT.agentFailed, 502],

  canceled: [EXIT.stopped, 409],
  timed_out: [EXIT.stopped, 409],
  out_of_memory: [EXIT.stopped, 409],
  disk_filled: [EXIT.stopped, 409],
  interrupted: [EXIT.stopped, 409],

  conflict: [EXIT.conflict, 409],
  merge_conflict: [EXIT.conflict, 409],
  stale_review: [EXIT.conflict, 409],
  session_busy: [EXIT.conflict, 409],
  git_failed: [EXIT.conflict, 409],
  data_folder_refused: [EXIT.conflict, 409],
  storage_failed: [EXIT.conflict, 507],
  service_unavailable: [EXIT.conflict, 503],

  damaged: [EXIT.conflict, 409],
  too_many_streams: [EXIT.conflict, 503],
  unknown_provider: [EXIT.usage, 400],
  secret_unavailable: [EXIT.authentication, 424],
  provider_unauthorized: [EXIT.authentication, 502],
  provider_failed: [EXIT.agentFailed, 502],
  mcp_failed: [EXIT.agentFailed, 502],
  temporal_unavailable: [EXIT.conflict, 503],
  mcp_signed_out: [EXIT.authentication, 502],
  forge_signed_out: [EXIT.authentication, 502],
  forge_unavailable: [EXIT.conflict, 502],
  forge_refused: [EXIT.conflict, 502],
  download_failed: [EXIT.agentFailed, 502],
  package_refused: [EXIT.refused, 422],
  plugin_failed: [EXIT.usage, 422],
  budget_exceeded: [EXIT.refused, 402],

  internal: [EXIT.bug, 500],
} as const;

export type ErrorCode = keyof typeof CODES;

export interface ErrorBody extends Message {
  code: string;
  remedy: string;
}

export class GigaError extends Error {
  readonly code: ErrorCode;
  readonly remedy: string;
  readonly id: Message["id"];
  readonly params: Message["params"];

  constructor(code: ErrorCode, detail: Advice & { cause?: unknown }) {
    super(detail.message, { cause: detail.cause });
    this.name = "GigaError";
    this.code = code;
    this.remedy = detail.remedy;
    this.id = detail.id;
    this.params = detail.params;
  }

  toJSON(): ErrorBody {
    const { code, message, remedy, id, params } = this;
    return { code, message, remedy, ...(id && { id, params }) };
  }
}

/** The same class for plugins and scripts, which have no entry in the catalog and give their own words. */
export const OutsideError = GigaError as unknown as new (
  code: ErrorCode,
  detail: { message: string; remedy: string; cause?: unknown },
) => GigaError;
export type OutsideError = GigaError;

/** The request is sound, and does not fit the present state of things. */
export const refusal = (why: Advice): GigaError => new GigaError("conflict", why);

export const invalidInput = (why: Advice): GigaError => new GigaError("invalid_input", why);

/** A fault in a file that a user wrote. */
export const faultAt = (path: string | Message, line: number, problem: Advice): GigaError =>
  new GigaError("invalid_config", say("input.faultAt", { path, line, problem }));

/** For a constant, which is made at start-up: the catalog is not read until its words are. */
export function constantError(code: ErrorCode, words: () => Advice): GigaError {
  const error = new OutsideError(code, { message: "", remedy: "" });
  for (const key of ["message", "remedy", "id", "params"] as const) {
    Object.defineProperty(error, key, { get: () => words()[key] });
  }
  return error;
}

/** Thrown to a caller that puts it into a sentence of its own, with `whyOf`. */
export class Reason extends Error {
  readonly why: Message;

  constructor(why: Message) {
    super(why.message);
    this.why = why;
  }
}

export function whyOf(error: unknown): Message {
  if (error instanceof GigaError) return error.toJSON();
  return error instanceof Reason ? error.why : { message: messageOf(error) };
}

function knownCode(code: string): ErrorCode {
  return Object.hasOwn(CODES, code) ? (code as ErrorCode) : "internal";
}

export function exitCodeOf(code: string): number {
  return CODES[knownCode(code)][0];
}

export function httpStatusOf(code: string): number {
  return CODES[knownCode(code)][1];
}

export function errorFromBody(body: ErrorBody): GigaError {
  return new OutsideError(knownCode(body.code), body);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node puts on a system error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

const STORAGE_FAULT = /^(ENOSPC|EFBIG|EDQUOT|EROFS|EACCES|EPERM|EIO)\b|disk is full|disk I\/O error|readonly database/;
// The read model mends itself, so damage that gets this far is in the queue.
const DATABASE_DAMAGE = /database disk image is malformed|malformed database schema|file is not a database/;

export const repairQueue = (): Advice => say("system.repairQueue");

export function toGigaError(error: unknown): GigaError {
  if (error instanceof GigaError) return error;
  if (STORAGE_FAULT.test(messageOf(error))) {
    return new GigaError("storage_failed", {
      ...say("system.diskRefused", { detail: messageOf(error) }),
      cause: error,
    });
  }
  if (systemCodeOf(error) === "ENAMETOOLONG") {
    return new GigaError("invalid_input", { ...say("system.nameTooLong", { detail: messageOf(error) }), cause: error });
  }
  if (DATABASE_DAMAGE.test(messageOf(error))) {
    return new GigaError("damaged", {
      ...joined([say("system.queueDamaged", { detail: messageOf(error) }), repairQueue()]),
      cause: error,
    });
  }
  return new GigaError("internal", { ...say("system.bug", { detail: messageOf(error) }), cause: error });
}
