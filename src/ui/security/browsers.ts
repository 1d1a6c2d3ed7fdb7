import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { parse, serialize } from "cookie";
import type { Clock } from "../../core/clock.ts";
import type { DataFolder } from "../../core/data-folder.ts";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";
import { newToken, sha256, tokensMatch } from "../../core/security.ts";

const LINK_MS = 10 * 60 * 1000;
const COOKIE_SECONDS = 30 * 24 * 60 * 60;
const CSRF_HEADER = "x-gigaloom-csrf";

/** Who may use the Cockpit. A cookie is signed, not stored, so any number of browsers stay signed in over restarts. */
export interface Browsers {
  /** The code of a sign-in link that leads to `page`. It works once, and not for long. */
  invite(page: string): string;
  admit(code: string): { cookie: string; csrfToken: string; page: string } | undefined;
  /** False without a valid cookie. Throws when the cookie is valid but the request is not the Cockpit's own. */
  recognize(request: IncomingMessage): boolean;
  signOutAll(): void;
  /** Aborts when the browsers that are signed in now are signed out. */
  signedOut(): AbortSignal;
}

/**
 * A page on another local port, such as an agent's dev server, is "same-site" and is even sent the cookie.
 * It never sees the CSRF token, which only the sign-in gives out.
 */
export function requireCockpit(
  { headers, method }: Pick<IncomingMessage, "headers" | "method">,
  csrfToken: string,
): true {
  const fromElsewhere = ["same-site", "cross-site"].includes(String(headers["sec-fetch-site"]));
  if (!fromElsewhere && (method === "GET" || tokensMatch(String(headers[CSRF_HEADER]), csrfToken))) return true;
  throw new GigaError("forbidden", say("api.notFromCockpit"));
}

export function createBrowsers({ folder, clock }: { folder: DataFolder; clock: Clock }): Browsers {
  const secretPath = join(folder.root, "cockpit-secret");
  // Cookies ignore ports, so two services on one machine need different names.
  const cookieName = `gigaloom_${sha256(folder.root).slice(0, 8)}`;
  const links = new Map<string, { expiry: number; page: string }>();
  let secret = readTextIfPresent(secretPath)?.trim();
  let generation = new AbortController();

  function renewSecret(): string {
    const renewed = newToken();
    writeAtomically(secretPath, `${renewed}\n`);
    return renewed;
  }

  function sign(purpose: "cookie" | "csrf", visit: string): string {
    secret ||= renewSecret();
    return createHmac("sha256", secret).update(`${purpose} ${visit}`).digest("hex");
  }

  return {
    invite(page) {
      for (const [digest, { expiry }] of links) if (expiry < clock.elapsed()) links.delete(digest);
      const code = newToken();
      links.set(sha256(code), { expiry: clock.elapsed() + LINK_MS, page });
      return code;
    },
    admit(code) {
      const link = links.get(sha256(code));
      links.delete(sha256(code));
      if (!link || link.expiry < clock.elapsed()) return undefined;
      const visit = `${clock.now() + COOKIE_SECONDS * 1000}-${newToken().slice(0, 16)}`;
      const attributes = { httpOnly: true, sameSite: "strict", path: "/", maxAge: COOKIE_SECONDS } as const;
      return {
        cookie: serialize(cookieName, `${visit}.${sign("cookie", visit)}`, attributes),
        csrfToken: sign("csrf", visit),
        page: link.page,
      };
    },
    recognize({ headers, method, url = "" }) {
      const [visit, signature = ""] = parse(headers.cookie ?? "")[cookieName]?.split(".") ?? [];
      if (!visit || !tokensMatch(signature, sign("cookie", visit))) return false;
      if (Number.parseInt(visit, 10) < clock.now()) return false;
      const token = sign("csrf", visit);
      requireCockpit({ headers, method }, token);
      // A server on another port could replay the cookie, so reading needs the token too. A stream sends no header.
      const offered = headers[CSRF_HEADER] ?? new URLSearchParams(url.split("?")[1]).get("csrf");
      return tokensMatch(String(offered), token);
    },
    signOutAll() {
      secret = renewSecret();
      links.clear();
      generation.abort();
      generation = new AbortController();
    },
    signedOut: () => generation.signal,
  };
}
