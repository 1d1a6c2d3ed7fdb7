import type { Catalog } from "./sentences.ts";

/** What the Cockpit says where the service names a flag of the command line. */
export const ENGLISH: Catalog = {
  "Choose another --name.": "Choose another name.",
  "Its finished steps are kept, and `resume` goes on from there.":
    "Its finished steps are kept, and it can be resumed.",
  "Its finished steps are kept. `resume` goes on with this terminal's environment.":
    "Its finished steps are kept, and it can be resumed.",
  "Wait and `giga retry`, or let another agent go on: `giga handoff --agent ID`. --on-limit does either for you.":
    "Try again after the reset, or hand the session to another agent.",
  "Changed during this run, and in no diff: {}. If that was not you, it was an agent; --permissions sandbox prevents it.":
    "Changed during this run, and in no diff: {}. If that was not you, it was an agent; the sandbox prevents it.",
  'Send a follow-up: `giga run "…" --session {}`.': "Send it as the next message.",
  "Wait for it, or `giga cancel` it.": "Wait for it to end, or stop it.",
  "Its version is saved as {}. Use --mode edit to let it change files.":
    "Its version is saved as {}. Choose the edit mode to let it change files.",
  "Pass --check again, and let the command read the secret from a variable.":
    "Set the check again, and let it read the secret from a variable.",
  'Send it again: `giga run "…" --session {}`.': "Send the message again.",
  "The agent does not see your {} ({}). Pass --include-uncommitted to bring them.":
    "The agent does not see your {} ({}). A new session can include them.",
  "Leave out --{}.": "Choose the default for it.",
  "Leave out --account.": "Choose the agent's own login.",
  "Pass --provider and --model.": "Choose a provider and a model.",
  "Pass --provider, or limit the run with --timeout.": "Choose a provider, or set a time limit instead.",
  "`giga wait {}` waits for it, and `giga cancel {}` stops it.": "Wait for it to end, or stop it.",
  "{} is not a preset, so it needs --protocol and --base-url.":
    "{} is not a preset, so it needs a protocol and an address.",
  "Check that {} is right and speaks {}. For a private CA, add --ca-file.":
    "Check that {} is right and speaks {}. A private authority's file goes in the provider's settings.",
  "Pass --model. `giga provider models {}` lists them.": "Choose a model.",
  "Add the provider with --price, or use --max-tokens.": "Give the provider its prices, or limit tokens instead.",
  "`giga diff {}` shows them. `-- PATH...` takes only the others, and --yes takes them all.":
    "Look at them first. See `giga diff {}`.",
  "Replay it with --check first.": "Run it again with a check first.",
  "Look further back with --commits, or give another --check.": "Give another command for the tests.",
  "Check one out, or name it with --base.": "Check one out, or name the branch to build on.",
  "Accept or drop them first, or leave out --onto and --base.": "Accept or drop them first, or keep the same branches.",
  "Tasks build on a local branch. Name one with --base.": "Tasks build on a local branch. Name one.",
  "Name another agent, or pass --on-limit wait.": "Choose another agent, or let the run wait.",
  "{} Or choose another profile with --permissions.": "{} Or choose other permissions.",
  "Leave out --in-place, or choose another profile with --permissions.": "Choose other permissions.",
  "To allow it: giga rule add allow network {}": "A rule can allow it. See `giga rule list`.",
  "That takes another --permissions profile.": "That takes other permissions.",
  "Leave that agent out. `--mcp` and `--skill` give a server or skill to a run of any agent.":
    "Leave that agent out. A run of any agent can be given a server or a skill.",
  "Pass --unverified to install it all the same.": "To install it all the same, allow a download without a checksum.",
  "Pass --agent with any of {}.": "Choose among {}.",
  "Leave out --agent.": "Install it into GigaLoom alone.",
  "Pass --agent claude, codex or gemini.": "Choose Claude Code, Codex or Gemini CLI.",
  "Put the earlier clone back, or remove the session with `giga session delete` and start a new one.":
    "Put the earlier clone back, or delete the session and start a new one.",
  "Name another branch with --onto.": "Name another branch.",
  "Give --onto a local branch's name, or a new one.": "Name a local branch, or a new one.",
  "Put your version of those files aside and try again, or take only the others with `-- PATH...`.":
    "Put your version of those files aside and try again, or drop them from the change.",
  "`giga session update --resolve` brings those commits into the session, and hands the agent the conflicts.":
    "Update the session from its base branch, in the session's menu. The agent can then resolve the conflicts.",
  "Make a first commit, or pass --in-place.": "Make a first commit.",
  "Run `git init` and make a first commit, or pass --in-place.": "Run `git init` and make a first commit.",
  "Name the branch to land on with --onto.": "Name the branch to land on.",
  "Pass --check COMMAND, put `checks` in {}, or pass --yes to land without a check.": "Add a check to {}.",
  "Add one with `git remote add origin URL`, or leave out --push.":
    "Add one with `git remote add origin URL`, or land without pushing.",
  "Land it again, with --onto and the branch that you mean.": "Land it again, on the branch that you mean.",
  "Take it out of those commits, or pass --allow-secrets if it is not a secret.":
    "Take it out of those commits, or allow it if it is not a secret.",
  "`giga retry` starts it with this terminal's environment.": "Try it again.",
  "Its work so far is kept. Continue the session with a longer --timeout.":
    "Its work so far is kept, and the next message goes on from there.",
  'Ask the agent with `giga run --session {} "Resolve the conflicts"`, or edit them in {}.':
    "Ask the agent to resolve them, or edit them in {2}.",
  "Give it a key with --env.": "Give it a key in its variables.",
  "Correct it and try again. `giga help COMMAND` and /openapi.json say what is accepted.": "Correct it and try again.",
  "Leave out --provider, or use another agent.": "Choose the agent's own login, or another agent.",
  "The sandbox refused to write {}. To allow it from the next run on, see that {} exists and run: giga rule add allow edit {}":
    "The sandbox refused to write {}. To allow it from the next run on, see that {} exists and add a rule. See `giga rule list`.",
  "The sandbox hides {}. If it is a credential file, this shows it: giga rule add allow read {}":
    "The sandbox hides {}. If it is a credential file, a rule that allows reading shows it. See `giga rule list`.",
};
