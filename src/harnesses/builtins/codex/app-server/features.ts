import * as z from "zod";
import type { AgentFacts } from "../../../../contracts/harness.ts";
import { messageOf } from "../../../../core/errors.ts";
import type { RpcPeer } from "../../../sdk/json-rpc.ts";

const METHODS = {
  "thread/start": "every run",
  "turn/start": "every run",
  "thread/resume": "resuming a conversation",
  "turn/steer": "steering",
  "turn/interrupt": "stopping a turn",
  "thread/backgroundTerminals/clean": "stopping its commands",
  "thread/compact/start": "/compact",
};

/** Each method is sent parameters that it must refuse, so nothing starts. A method that is gone is refused in other words. */
export function codexFeatures(peer: RpcPeer): Promise<AgentFacts["features"]> {
  return Promise.all(
    Object.entries(METHODS).map(async ([name, neededFor]) => {
      const refusal = await peer.request(name, { threadId: 0, model: 0 }, z.unknown()).then(() => "", messageOf);
      return { name, neededFor, present: !/unknown variant|method not found/i.test(refusal) };
    }),
  );
}
