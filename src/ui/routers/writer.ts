import type { OutgoingHttpHeaders, ServerResponse } from "node:http";

/** An answer that writes itself, for what is not one JSON value. */
export type Writer = (response: ServerResponse) => Promise<void>;

export function send(status: number, headers: OutgoingHttpHeaders, body: string | Buffer = ""): Writer {
  return async (response) =>
    void response.writeHead(status, { ...headers, "content-length": Buffer.byteLength(body) }).end(body);
}

export function sendText(type: string, text: string | Buffer, status = 200): Writer {
  return send(status, { "content-type": type, "cache-control": "no-store", "x-content-type-options": "nosniff" }, text);
}
