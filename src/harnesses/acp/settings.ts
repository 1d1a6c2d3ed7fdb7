import type { AgentFacts, Launch } from "../../contracts/harness.ts";
import { GigaError } from "../../core/errors.ts";
import { joined, say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import type { RpcPeer } from "../sdk/json-rpc.ts";
import type { AcpDescriptor } from "./descriptor.ts";
import { SessionSettings } from "./protocol.ts";

const optionOf = (settings: SessionSettings, category: string) =>
  settings?.configOptions?.find((option) => option.category === category);

export function modelsIn(settings: SessionSettings): Pick<AgentFacts, "model" | "models"> {
  const efforts = optionOf(settings, "thought_level")?.options.map(({ value }) => value) ?? [];
  const option = optionOf(settings, "model");
  if (option) {
    return {
      model: String(option.currentValue),
      models: option.options.map(({ value, name }) => ({ id: value, name, efforts })),
    };
  }
  return {
    model: settings?.models?.currentModelId ?? null,
    models: settings?.models?.availableModels.map(({ modelId, name }) => ({ id: modelId, name, efforts })) ?? [],
  };
}

/** Sets the model and effort on a session, and refuses what the agent does not offer. */
export async function applySettings(
  peer: RpcPeer,
  descriptor: AcpDescriptor,
  { model, effort, route }: Launch,
  session: { sessionId: string; settings: SessionSettings },
): Promise<void> {
  const { sessionId } = session;
  let { settings } = session;

  async function choose(category: string, setting: string, value: string): Promise<void> {
    const option = optionOf(settings, category);
    const offered = option?.options.map((choice) => choice.value) ?? [];
    if (!option || !offered.includes(value)) {
      const advice =
        offered.length > 0
          ? say("agents.chooseOffered", { offered: listOf(offered, 20) })
          : say("agents.leaveOutSetting", { setting });
      throw new GigaError(
        "unsupported_setting",
        joined([say("agents.notOffered", { name: descriptor.name, setting, value }), advice]),
      );
    }
    settings =
      (await peer.request("session/set_config_option", { sessionId, configId: option.id, value }, SessionSettings)) ??
      settings;
  }

  if (model && !route && !descriptor.takesModelAtLaunch) {
    if (optionOf(settings, "model") || !settings?.models) await choose("model", "model", model);
    else await peer.request("session/set_model", { sessionId, modelId: model }, SessionSettings);
  }
  if (effort) await choose("thought_level", "effort", effort);
}
