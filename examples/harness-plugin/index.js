import { randomUUID } from "node:crypto";

// An agent with no model: it runs, repeats or recalls what follows a prompt's last colon. Put your own in `respond`.
const conversations = new Map();

async function runCommand(command, launch, turn, state) {
  const id = randomUUID();
  if (!(await turn.approve({ kind: "command", target: command })).allowed) return "That was not allowed.";
  turn.emit({ type: "tool.started", data: { id, kind: "command", target: command } });
  state.child = launch.spawn(["sh", "-c", command], launch);
  state.child.stdout.setEncoding("utf8").on("data", (text) => turn.emit({ type: "tool.output", data: { id, text } }));
  const { code } = await state.child.exited;
  turn.emit({ type: "tool.finished", data: { id, status: code === 0 ? "succeeded" : "failed" } });
  return `It exited with ${code}.`;
}

function respond(prompt, launch, turn, state) {
  const text = prompt.split(": ").at(-1);
  if (/^run/i.test(prompt)) return runCommand(text, launch, turn, state);
  return /^repeat/i.test(prompt) ? (state.answers[0] ?? "Nothing yet.") : text;
}

/** @type {import("gigaloom").Harness["connect"]} */
async function connect(launch) {
  const facts = { version: "0.1.0", model: null, models: [], commands: [] };
  const state = { answers: [], prompts: [], child: undefined };
  return {
    facts: () => facts,
    inspect: async () => facts,
    isAlive: () => true,
    async open(known) {
      const resumed = conversations.has(known);
      const id = resumed ? known : randomUUID();
      state.answers = conversations.get(id) ?? [];
      conversations.set(id, state.answers);
      return { id, resumed };
    },
    async runTurn(turn) {
      for (state.prompts = [turn.prompt]; state.prompts.length > 0; state.prompts.shift()) {
        const text = await respond(state.prompts[0], launch, turn, state);
        state.answers.push(text);
        turn.emit({ type: "message.delta", data: { id: randomUUID(), text } });
        turn.emit({ type: "usage", data: { inputTokens: turn.prompt.length, outputTokens: text.length } });
      }
    },
    steer: async (text) => state.prompts.length > 0 && state.prompts.push(text) > 0,
    interrupt: async () => state.child?.stop(),
  };
}

/** @type {import("gigaloom").Plugin} */
export default () => ({
  harnesses: [
    {
      id: "example-harness",
      name: "example-harness",
      capabilities: {
        model: false,
        effort: false,
        enforces: ["command"],
        sandbox: false,
        forgetsUnfinishedTurns: false,
      },
      connect,
    },
  ],
});
