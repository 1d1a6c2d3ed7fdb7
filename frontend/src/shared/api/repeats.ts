const REMEMBERED_MS = 30 * 60 * 1000;
const STORAGE_KEY = "gigaloom.unanswered";

/** By address: the latest request that got no reply. It may have been carried out all the same. */
type Unanswered = Record<string, { content: number; key: string; time: number } | undefined>;

const read = (): Unanswered => JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");

/** Prompts can be long and secret, so only a checksum is kept. The service compares the whole request. */
function checksumOf(text: string): number {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) | 0;
  return sum;
}

/** Sends with an idempotency key. The same request after a lost reply gets the same key, so it happens once. */
export async function withKey<Reply>(url: string, body: string, send: (key: string) => Promise<Reply>): Promise<Reply> {
  const content = checksumOf(body);
  const earlier = read()[url];
  const isRepeat = earlier?.content === content && Date.now() - earlier.time < REMEMBERED_MS;
  const key = isRepeat ? earlier.key : crypto.randomUUID();
  const keep = (entry: Unanswered[string]): void =>
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...read(), [url]: entry }));

  keep({ content, key, time: Date.now() });
  const reply = await send(key);
  if (read()[url]?.key === key) keep(undefined);
  return reply;
}
