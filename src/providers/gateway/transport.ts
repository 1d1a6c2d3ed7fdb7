import { parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { dispatcherFor, reasonOf } from "../../core/network.ts";
import type { NetworkSettings } from "../../core/network-settings.ts";
import { truncate } from "../../core/text.ts";
import type { Provider } from "../profiles.ts";
import { ModelError } from "../protocols/normalized/form.ts";
import { errorMessageIn } from "../protocols/normalized/reading.ts";

const SILENCE_MS = 10 * 60 * 1000;
const MAX_WHOLE_BYTES = 64 * 1024 * 1024;

export interface Outgoing {
  url: string;
  headers: Record<string, string>;
  /** Without one it is a GET. */
  body?: string | Buffer | undefined;
}

/** Takes a successful answer as it arrives. */
export interface Receiver {
  /** Gives nothing for an answer that is wanted whole. Its function returns false to pause until `resume`. */
  stream?(contentType: string, resume: () => void): ((chunk: Buffer) => boolean) | undefined;
  /** Is given the way to cancel the request. */
  onCancelable?(cancel: () => void): void;
}

/** A failed answer, with its body for a client that speaks the same protocol. */
export class UpstreamError extends ModelError {
  body = "";
}

/** A provider, and the network that its caller is on. */
export interface Destination {
  provider: Provider;
  network: NetworkSettings;
}

/** The provider's own proxy takes the place of the caller's, and its authority is trusted as well. */
function settingsFor({ provider: { caFile, proxy }, network }: Destination): NetworkSettings {
  const authorities = caFile ? [...network.authorities, caFile] : network.authorities;
  return proxy ? { httpProxy: proxy, httpsProxy: proxy, noProxy: "", authorities } : { ...network, authorities };
}

/** Resolves with the whole body, or with "" once a streamed one has ended. It follows no redirect, which could take the key elsewhere. */
export async function send(
  to: Destination,
  { url, headers, body }: Outgoing,
  receiver: Receiver = {},
): Promise<string> {
  const { provider } = to;
  const dispatcher = await dispatcherFor(settingsFor(to), SILENCE_MS);
  const pathStart = url.indexOf("/", "https://".length);
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let status = 0;
    let size = 0;
    let retryAfter: string | undefined;
    let take: ((chunk: Buffer) => boolean) | undefined;
    const request = {
      origin: url.slice(0, pathStart),
      path: url.slice(pathStart),
      method: body === undefined ? "GET" : "POST",
      headers,
      body,
    };
    dispatcher.dispatch(request, {
      onRequestStart: (controller) =>
        receiver.onCancelable?.(() => controller.abort(new ModelError(499, "The client went away."))),
      onResponseStart(controller, code, answer) {
        status = code;
        retryAfter = answer["retry-after"]?.toString();
        if (code >= 200 && code < 300) {
          take = receiver.stream?.(String(answer["content-type"]), () => controller.resume());
        }
      },
      onResponseData(controller, chunk) {
        try {
          size += chunk.length;
          if (take) return take(chunk) || controller.pause();
          if (size > MAX_WHOLE_BYTES) {
            throw new ModelError(
              502,
              say("providers.answerTooLarge", { provider: provider.id, max: MAX_WHOLE_BYTES / 2 ** 20 }),
            );
          }
          return void chunks.push(chunk);
        } catch (error) {
          return controller.abort(error as Error);
        }
      },
      onResponseEnd() {
        const text = Buffer.concat(chunks).toString();
        if (status < 300) return resolve(text);
        const said = errorMessageIn(parseJson(text)) ?? truncate(text.trim(), 300);
        reject(
          Object.assign(
            new UpstreamError(
              status < 400 ? 502 : status,
              say("providers.answered", { provider: provider.id, status, answer: said }),
              retryAfter,
            ),
            { body: text },
          ),
        );
      },
      onResponseError: (_, error) =>
        reject(
          error instanceof ModelError
            ? error
            : new ModelError(
                502,
                say("providers.connectionFailed", { provider: provider.id, reason: reasonOf(error) }),
              ),
        ),
    });
  });
}
