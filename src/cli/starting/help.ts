/** It fits a terminal of 80 columns and 24 lines, which a test holds it to. */
export const DAILY_HELP = `Usage: giga COMMAND [options]

Runs coding agents, asks before risky steps, and lands what you reviewed.

Start   run PROMPT  Give an agent a job, in a git worktree of its own
        task        Hand over a whole backlog, and review what came of it
        ui          Open the Cockpit in a browser
Follow  ps          List what is running
        inbox       List what waits for you
        approve ID  Allow what an agent asks for; \`giga deny ID\` refuses it
        cancel      Stop a run and all that it started
Land    diff        Review a session's change
        apply       Merge it into your checkout
        land        Put it on a branch, if the checks pass there
        discard     Drop it; this can be undone
Set up  demo        See the whole job with a scripted agent; no account needed
        init        Propose set-up and checks for this project
        doctor      Find what stands in the way of a run

\`giga\` alone says what is going on in this project, and what to do next.
\`giga help COMMAND\` shows a command's options and examples.
\`giga help --all\` lists every command.`;
