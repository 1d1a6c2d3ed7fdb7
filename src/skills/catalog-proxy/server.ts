import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import * as z from "zod";
import { createKeyedLock } from "../../core/concurrency.ts";
import { download } from "../../core/download.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, messageOf, whyOf } from "../../core/errors.ts";
import { writeAtomically } from "../../core/files.ts";
import { openJsonStore } from "../../core/json-store.ts";
import { say } from "../../core/messages/say.ts";
import { problemOf } from "../../core/problems.ts";
import { sha256 } from "../../core/security.ts";
import { fetchIndex, INDEX_PATH, IndexedSkill } from "./client.ts";

const MAX_SKILL_BYTES = 50 * 2 ** 20;

interface ProxyOptions {
  upstreams: readonly string[];
  cache: string;
  host: string;
  port: number;
  maxAgeSeconds: number;
  env: Environment;
  onProblem(message: string): void;
}

const Snapshot = z.object({ fetchedAt: z.number(), skills: z.array(IndexedSkill) });
type Snapshot = z.infer<typeof Snapshot>;

/** Serves other sites' skills from a cache. It fetches only what their indexes name, and only with the right checksum. */
export async function startCatalogProxy({
  upstreams,
  cache,
  host,
  port,
  maxAgeSeconds,
  env,
  onProblem,
}: ProxyOptions): Promise<string> {
  const lock = createKeyedLock();
  const triedAt = new Map<string, number>();
  mkdirSync(cache, { recursive: true });

  const snapshotOf = (upstream: string): Promise<Snapshot | null> =>
    lock(upstream, async () => {
      const store = openJsonStore(join(cache, `${sha256(upstream)}.json`), Snapshot.nullable(), null);
      const saved = store.read();
      if (saved && Date.now() - (triedAt.get(upstream) ?? saved.fetchedAt) < maxAgeSeconds * 1000) return saved;
      triedAt.set(upstream, Date.now());
      try {
        const index = await fetchIndex(upstream, env);
        const skills = index.skills
          .flatMap((entry) => IndexedSkill.safeParse(entry).data ?? [])
          .filter(({ url }) => URL.canParse(url, index.url));
        store.write({
          fetchedAt: Date.now(),
          skills: skills.map((skill) => ({ ...skill, url: new URL(skill.url, index.url).href })),
        });
      } catch (error) {
        onProblem(`${upstream}: ${problemOf(error).message}`);
      }
      return store.read();
    });

  const contentOf = ({ url, digest }: Snapshot["skills"][number]): Promise<Buffer> =>
    lock(digest, async () => {
      const path = join(cache, digest.replace(":", "-"));
      if (existsSync(path)) return readFile(path);
      const content = await download(url, env, MAX_SKILL_BYTES);
      if (`sha256:${sha256(content)}` !== digest) {
        throw new Error(`${url} does not have the checksum that its index gives.`);
      }
      writeAtomically(path, content);
      return content;
    });

  async function answer({ method, url }: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (method !== "GET") return response.writeHead(405, { allow: "GET" }).end();
    const snapshots = (await Promise.all(upstreams.map(snapshotOf))).filter((snapshot) => snapshot !== null);
    if (snapshots.length === 0) throw new Error("No upstream has answered yet.");
    const skills = snapshots.flatMap((snapshot) => snapshot.skills);
    const wanted = skills.find(({ digest }) => url === `/files/${digest}`);
    if (wanted) return response.end(await contentOf(wanted));
    if (url !== INDEX_PATH) return response.writeHead(404).end();
    const age = Math.round((Date.now() - Math.min(...snapshots.map(({ fetchedAt }) => fetchedAt))) / 1000);
    const index = { skills: skills.map((skill) => ({ ...skill, url: `/files/${skill.digest}` })) };
    return response.writeHead(200, { "content-type": "application/json", age: String(age) }).end(JSON.stringify(index));
  }

  const server = createServer((request, response) => {
    response.setHeader("content-type", "application/octet-stream");
    answer(request, response).catch((error) => {
      onProblem(messageOf(error));
      response.writeHead(502).end();
    });
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new GigaError("conflict", say("skills.addressUnusable", { host, port, cause: whyOf(error) }));
  });
  return `http://${host}:${(server.address() as AddressInfo).port}`;
}
