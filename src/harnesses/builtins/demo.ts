import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DEMO } from "../../contracts/demo.ts";
import { DEMO_BACKLOG } from "../../contracts/demo-backlog.ts";
import type { Harness, Launch, Turn } from "../../contracts/harness.ts";
import type { Action } from "../../contracts/permissions.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { newId } from "../../core/ids.ts";
import { connectInProcess, SCRIPTED_CAPABILITIES } from "../sdk/in-process.ts";
import { callStatus, editPreview, fileAction } from "../sdk/presentation.ts";

const WORD_DELAY_MS = 12;

/** What to write for a task of the demo's backlog, or for a failed check of one. */
function backlogFiles(cwd: string, prompt: string): Record<string, string> | undefined {
  const { tasks, files } = DEMO_BACKLOG;
  const holds = (contents: Record<string, string>): boolean =>
    Object.entries(contents).every(([name, content]) => readTextIfPresent(join(cwd, name)) === content);
  if (!holds({ "check.mjs": files["check.mjs"] })) return undefined;
  const asked = tasks.find((task) => prompt.endsWith(task.prompt));
  return asked?.files ?? tasks.find((task) => task.repair && holds(task.files))?.repair ?? {};
}

async function play({ cwd, env, spawn }: Launch, turn: Turn, signal: AbortSignal): Promise<void> {
  async function say(sentence: string): Promise<void> {
    const id = newId("msg");
    for (const word of sentence.split(/(?<= )/)) {
      turn.emit({ type: "message.delta", data: { id, text: word } });
      await sleep(WORD_DELAY_MS, undefined, { signal });
    }
  }

  async function attempt(action: Action, act: (id: string) => Promise<boolean>): Promise<boolean> {
    const id = newId("call");
    turn.emit({ type: "tool.started", data: { id, kind: action.kind, target: action.target, patch: action.patch } });
    const { allowed } = await turn.approve(action);
    const worked = allowed && (await act(id));
    const status = callStatus({ denied: !allowed, failed: !worked });
    turn.emit({ type: "tool.finished", data: { id, status } });
    return allowed;
  }

  const written = backlogFiles(cwd, turn.prompt);
  if (written) {
    for (const [name, content] of Object.entries(written)) {
      await attempt(fileAction("edit", cwd, [join(cwd, name)]), async () => {
        writeFileSync(join(cwd, name), content);
        return true;
      });
    }
    const names = Object.keys(written).join(" and ");
    const answer = DEMO_BACKLOG.tasks.find(({ files }) => files === written)?.answer;
    if (answer) return say(answer);
    return say(names ? `I wrote ${names}.` : "I found no way to make the existing test pass with this change.");
  }

  const source = join(cwd, DEMO.file);
  if (!readTextIfPresent(source)?.includes(DEMO.bug)) {
    return say("I am a scripted demo agent, not a model, and the one bug that I know is not here. Try `giga demo`.");
  }
  await say("I am a scripted demo agent, not a model. First I will run the test to see how it fails.");
  await attempt({ kind: "command", target: DEMO.check }, async (id) => {
    const child = spawn([process.execPath, DEMO.test], { cwd, env });
    child.stderr.resume();
    turn.emit({ type: "tool.output", data: { id, text: await text(child.stdout) } });
    return (await child.exited).code === 0;
  });
  await say(`\`${DEMO.file}\` adds up the prices but ignores the quantities. I will multiply them in.`);
  const before = readFileSync(source, "utf8");
  const after = before.replace(DEMO.bug, DEMO.fix);
  const edited = await attempt(
    { ...fileAction("edit", cwd, [source]), patch: editPreview(before, after) },
    async () => {
      writeFileSync(source, after);
      return true;
    },
  );
  await say(edited ? "The total now counts every item in the basket." : "I was not allowed to make the edit.");
}

export const demo: Harness = {
  id: "demo",
  name: "Scripted demo agent",
  kind: "scripted",
  command: [],
  installHint: "",
  signInHint: "",
  capabilities: SCRIPTED_CAPABILITIES,
  projectFiles: [],
  connect: async (launch) => connectInProcess((turn, signal) => play(launch, turn, signal)),
};
