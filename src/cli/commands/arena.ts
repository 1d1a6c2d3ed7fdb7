import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { RouteInput } from "../../ui/api.ts";
import { type ApplyChoice, applyChange } from "../changes.ts";
import { automationId, DETACH, defineStarted, followAutomation } from "../following/automation.ts";
import { choice, collect, examples, ON, PROFILES, seconds, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { showAutomation } from "../terminal/automation.ts";

type Request = RouteInput<"POST /api/arenas">["body"];

interface Flags extends Pick<Request, "judge" | "permissions" | "onLimit" | "fixAttempts" | "base" | "on"> {
  agent: string[];
  check?: string[];
  timeout?: number;
  input: boolean;
  detach?: boolean;
}

export const defineArena: Define = (group, cli) => {
  examples(
    group,
    'giga arena run "fix the failing test" --agent codex --agent claude --check "npm test"',
    "giga arena apply",
  )
    .command("run")
    .description("Give one job to several agents, and rank them")
    .argument("<prompt...>")
    .requiredOption("-a, --agent <id>", "a candidate (repeatable)", collect)
    .option("--check <command>", "rank first by this check (repeatable; default: the project's checks)", collect)
    .option("--judge <agent>", "have this agent rank the passing changes, without seeing whose they are")
    .addOption(choice("--permissions <profile>", "what needs your approval", PROFILES))
    .addOption(choice("--on-limit <what>", "what a candidate does at a usage limit", ["fail", "wait"]))
    .option("--no-input", "deny whatever would need your approval")
    .option("--fix-attempts <n>", "hand a failing check back up to n times", wholeNumber)
    .option("--base <ref>", "start from this instead of HEAD")
    .option("--timeout <seconds>", "cancel a candidate after this long", seconds)
    .option(...ON)
    .option(...DETACH)
    .action(
      async (
        words: string[],
        { agent, check, timeout, input, detach, judge, permissions, onLimit, fixAttempts, base, on }: Flags,
      ) => {
        const body = {
          prompt: words.join(" "),
          agents: agent,
          checks: check,
          timeoutSeconds: timeout,
          noInput: !input,
          judge,
          permissions,
          onLimit,
          fixAttempts,
          base,
        };
        await followAutomation(cli, await cli.call("POST /api/arenas", { body: { ...body, on, ...cli.here() } }), {
          detach,
        });
      },
    );
  group
    .command("follow-up")
    .description("Send every candidate another prompt, and rank them again")
    .argument("<id>")
    .argument("<prompt...>")
    .option(...DETACH)
    .action(async (id: string, words: string[], flags: { detach?: boolean }) => {
      await followAutomation(
        cli,
        await cli.call("POST /api/arenas/{id}/follow-up", {
          id,
          body: { prompt: words.join(" "), env: cli.runEnvironment() },
        }),
        flags,
      );
    });
  group
    .command("pick")
    .description("Overrule the ranking")
    .argument("<id>")
    .argument("<candidate>", "the winner's run id or agent")
    .action(async (id: string, run: string) =>
      cli.out.result(await cli.call("POST /api/arenas/{id}/winner", { id, body: { run } }), showAutomation),
    );
  group
    .command("apply")
    .description("Apply the winner's change to your checkout")
    .argument("[id]", "default: this project's latest")
    .option("--expect <digest>", "refuse unless the change has this digest")
    .option("-y, --yes", "do not ask about a change that you have not seen")
    .action(async (typed: string | undefined, flags: ApplyChoice) => {
      const { id, winner } = await cli.call("GET /api/automations/{id}", {
        id: await automationId(cli, "arena", typed),
      });
      if (!winner) {
        throw new GigaError("conflict", say("cli.arenaHasNoWinner", { id }));
      }
      await applyChange(cli, winner, flags);
    });
  defineStarted(group, cli, "arena");
};
