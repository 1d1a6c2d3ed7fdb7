import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { send, type Writer } from "../routers/writer.ts";
import type { Browsers } from "../security/browsers.ts";

// This module runs from a chunk of the built command, and the built Cockpit lies beside the chunks.
const BUILT = join(import.meta.dirname, "..", "cockpit");

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

const POLICY = [
  "default-src 'none'",
  ...["script", "style", "font", "connect", "worker"].map((kind) => `${kind}-src 'self'`),
  "img-src 'self' blob: data:",
  // For previews.
  "frame-src http://127.0.0.1:*",
  ...["base-uri", "form-action", "frame-ancestors"].map((directive) => `${directive} 'none'`),
].join("; ");

const PROTECTION = {
  "content-security-policy": POLICY,
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
};

function noSuchFile(path: string): GigaError {
  return new GigaError("not_found", say("api.noCockpitFile", { path }));
}

async function builtFile(path: string, caching: string): Promise<Writer> {
  const content = await readFile(join(BUILT, path)).catch(() => {
    throw noSuchFile(path);
  });
  const type = TYPES[extname(path)] ?? "application/octet-stream";
  return send(200, { ...PROTECTION, "content-type": type, "cache-control": caching }, content);
}

/** The app itself holds no data, so it is served to anyone. It finds out from the API whether it is signed in. */
export function appPage(): Promise<Writer> {
  return builtFile("index.html", "no-cache");
}

/** Each name carries a hash of its content, so a browser may keep it for good. */
export function appAsset(name: string): Promise<Writer> {
  if (!/^\w[\w.-]*$/.test(name)) throw noSuchFile(name);
  return builtFile(join("assets", name), "max-age=31536000, immutable");
}

/** The CSRF token travels in the fragment, which a browser sends to nobody. */
export function signIn(browsers: Browsers, code: string): Writer {
  const admitted = browsers.admit(code);
  return admitted ? redirect(`${admitted.page}#csrf=${admitted.csrfToken}`, admitted.cookie) : redirect("/#link=spent");
}

export function redirect(location: string, cookie?: string): Writer {
  return send(303, { ...PROTECTION, "cache-control": "no-store", location, ...(cookie && { "set-cookie": cookie }) });
}
