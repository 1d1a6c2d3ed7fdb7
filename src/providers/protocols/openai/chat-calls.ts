import * as z from "zod";
import { isRecord, parseJson } from "../../../core/json-codec.ts";
import { type Delta, ModelError } from "../normalized/form.ts";
import { maybeNumber, maybeText, newWireId } from "../normalized/reading.ts";

export const CalledFunction = z.object({ name: maybeText, arguments: z.unknown().optional() });

export const CallFragment = z.object({
  index: maybeNumber,
  id: z.union([z.string(), z.number()]).nullish(),
  function: CalledFunction.nullish(),
  extra_content: z.unknown().optional(),
});
type CallFragment = z.infer<typeof CallFragment>;

// Such an id comes again in the next answer, and an agent would take the two calls for one.
const COUNTED_ID = /^(|null|\d{1,3}|.*[_:-]\d{1,3})$/;

export interface ReadCall {
  /** As the provider gave it, which may be not at all. */
  givenId: string;
  id: string;
  name: string;
  arguments: string;
  extraContent?: unknown;
}

const isWhole = ({ arguments: text }: ReadCall): boolean => text.trimEnd().endsWith("}") && isRecord(parseJson(text));

/** Arguments come as JSON text, but also as an object, as `null`, or encoded twice. */
function argumentText(given: unknown, isFirst: boolean): string {
  if (typeof given !== "string") return given == null ? "" : JSON.stringify(given);
  if (!isFirst) return given;
  const inner = given.startsWith('"') ? parseJson(given) : undefined;
  if (typeof inner === "string") return inner;
  return given === "null" ? "" : given;
}

/** Puts tool calls together from fragments, whose index, id and name may each be missing, repeated or reused. */
export function createCallReader(emit: (delta: Delta) => void) {
  const calls: ReadCall[] = [];
  const byIndex = new Map<number, ReadCall>();

  function beginsAnother(open: ReadCall, givenId: string, name: string, text: string): boolean {
    if (!name || !open.name) return false;
    if (name !== open.name) return true;
    const hasOtherId = givenId !== "" && givenId !== open.givenId;
    if (open.arguments === "") return hasOtherId;
    if (!isWhole(open)) return hasOtherId && text.startsWith("{");
    // The same id again is the same call, unless the provider gives them all one.
    return hasOtherId || (text !== "" && COUNTED_ID.test(givenId) && (givenId === "" || text !== open.arguments));
  }

  function callOf({ index, id, function: called }: CallFragment, position: number): ReadCall {
    const givenId = String(id ?? "");
    const isUnique = !COUNTED_ID.test(givenId);
    const known = isUnique ? calls.find((call) => call.givenId === givenId) : undefined;
    const open = (index == null ? known : undefined) ?? byIndex.get(index ?? position);
    const text = argumentText(called?.arguments, false);
    if (open && !beginsAnother(open, givenId, called?.name ?? "", text)) return open;
    const call = { givenId, id: isUnique && !known ? givenId : newWireId("call"), name: "", arguments: "" };
    calls.push(call);
    byIndex.set(index ?? position, call);
    return call;
  }

  return {
    calls,
    take(fragment: CallFragment, position: number): void {
      const call = callOf(fragment, position);
      const text = argumentText(fragment.function?.arguments, call.arguments === "");
      const name = fragment.function?.name;
      call.extraContent ??= fragment.extra_content;
      // A client is told of a call with its name, so what comes before the name waits for it.
      if (name && !call.name) {
        call.name = name;
        emit({ type: "call", key: call, id: call.id, name });
        emit({ type: "arguments", key: call, text: call.arguments });
      }
      // Some servers send all the arguments once more at the end.
      if (text.startsWith("{") && isWhole(call)) return;
      call.arguments += text;
      if (call.name) emit({ type: "arguments", key: call, text });
    },
    areWhole: (): boolean => calls.every((call) => call.arguments === "" || isWhole(call)),
    requireNames(): void {
      if (calls.some(({ name, arguments: text }) => !name && text)) {
        throw new ModelError(502, "The provider sent a tool call without a name.");
      }
    },
  };
}
