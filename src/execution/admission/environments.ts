import { EventEmitter } from "node:events";
import { type Environment, pickEnvironment, portableEnvironment } from "../../core/environment.ts";
import { secretsIn } from "../../core/redaction.ts";
import { sha256 } from "../../core/security.ts";

/** Work that needs an environment, as it is stored: with a digest of the credentials that it was asked for with. */
interface Claim {
  project: string;
  credentials: string | null;
}

/** Gives a caller's environment to the work that may have it, and nothing to any other. */
export type Offer = (claim: Claim) => Environment | undefined;

/**
 * Callers' environments hold keys, so they are kept in memory only, and a restart loses them. One rule says what the
 * work goes on with then: an environment with the same credentials, or the one of a person who asks for that very work.
 */
export interface Environments {
  /** For whoever asks for this work: a run, a landing or an automation, by its id. */
  hold(owner: string, env: Environment): void;
  of(owner: string): Environment | undefined;
  release(owner: string): void;
  /** The one that is held, or else the service's own if that has the same credentials. */
  restore(owner: string, credentials: string | null): Promise<Environment | undefined>;
  /** A caller has come for something else in this project. */
  offer(project: string, env: Environment): void;
  onOffer(listener: (offer: Offer) => void): void;
}

/** Changes when the keys or the endpoints do. It tells whether work would go on as the same user. */
export function credentialsDigest(env: Environment): string {
  const endpoints = pickEnvironment(env, (name) => /(_URL|_HOME|_CONFIG_DIR|^HOME)$/.test(name));
  return sha256(JSON.stringify([secretsIn(env).sort(), Object.entries(endpoints).sort()]));
}

export function createEnvironments(serviceEnvironment: () => Promise<Environment>): Environments {
  const held = new Map<string, Environment>();
  const offers = new EventEmitter<{ offer: [Offer] }>();
  return {
    hold: (owner, env) => void held.set(owner, env),
    of: (owner) => held.get(owner),
    release: (owner) => void held.delete(owner),
    async restore(owner, credentials) {
      if (held.has(owner)) return held.get(owner);
      const env = portableEnvironment(await serviceEnvironment());
      return held.get(owner) ?? (credentialsDigest(env) === credentials ? env : undefined);
    },
    offer(project, given) {
      const env = portableEnvironment(given);
      const credentials = credentialsDigest(env);
      offers.emit("offer", (claim) =>
        claim.project === project && claim.credentials === credentials ? env : undefined,
      );
    },
    onOffer: (listener) => void offers.on("offer", listener),
  };
}
