import * as z from "zod";
import { ExtensionName } from "../../contracts/extensions.ts";
import { Capabilities, type Harness } from "../../contracts/harness.ts";
import type { Catalog } from "../../contracts/plugins.ts";
import { OutsideError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { acpHarness } from "../acp/client.ts";
import { openChannel } from "./channel.ts";
import { agentFailure } from "./failures.ts";
import { connectInProcess } from "./in-process.ts";
import { openRpcPeer } from "./json-rpc.ts";
import { fileAction } from "./presentation.ts";

/** Handed to a plugin, so that it needs no copy of GigaLoom of its own. */
export const SDK = {
  GigaError: OutsideError,
  acpHarness,
  connectInProcess,
  openChannel,
  openRpcPeer,
  agentFailure,
  fileAction,
};
export type PluginSdk = typeof SDK;

const PluginHint = z
  .string()
  .optional()
  .transform((hint) => hint ?? (() => say("agents.seePlugin")));

type Optional = "command" | "installHint" | "signInHint" | "projectFiles";

/** The default export of a plugin's package. */
export type Plugin = (sdk: PluginSdk) => {
  harnesses?: (Omit<Harness, "kind" | Optional> & Partial<Pick<Harness, Optional>>)[];
  catalogs?: Catalog[];
};

const method = <Method>(): z.ZodType<Method> =>
  z.custom<Method>((value) => typeof value === "function", "must be a function");

export const Contribution = z.strictObject({
  harnesses: z
    .array(
      z.looseObject({
        id: ExtensionName,
        name: z.string(),
        command: z.array(z.string()).default([]),
        installHint: PluginHint,
        signInHint: PluginHint,
        projectFiles: z.array(z.string()).default([]),
        capabilities: Capabilities,
        connect: method<Harness["connect"]>(),
      }),
    )
    .default([]),
  catalogs: z.array(z.object({ id: ExtensionName, packages: method<Catalog["packages"]>() })).default([]),
});
