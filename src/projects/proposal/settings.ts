import { proposeForCargo, proposeForCMake, proposeForGo, proposeForJava, proposeForMake } from "./compiled.ts";
import { type Folder, inTurn, isPlainWord, type Proposal, subfolder } from "./folder.ts";
import { proposeForNode } from "./node.ts";
import { proposeForPython } from "./python.ts";

const NO_PART = /^(docs?|examples?|samples?|tests?|bench\w*|vendor|third.?party|scripts|tools|website)$/i;
const MANIFEST_OF_PART =
  /^([^/]+)\/(package\.json|pyproject\.toml|requirements\.txt|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?)$/;
const MAX_PARTS = 8;

function proposeForRuby(folder: Folder): Proposal | undefined {
  if (!folder.has("Gemfile") && !folder.has("bin/rails")) return undefined;
  const preview = folder.has("bin/rails") ? "bin/rails server -p $PORT" : undefined;
  return { checks: [], preview, hosts: ["rubygems.org", "index.rubygems.org"] };
}

const TOOLCHAINS = [
  proposeForNode,
  proposeForPython,
  proposeForRuby,
  proposeForCargo,
  proposeForGo,
  proposeForJava,
  proposeForCMake,
];

const hasChecks = (proposals: readonly Proposal[]): boolean => proposals.some(({ checks }) => checks.length > 0);

const proposalsFor = (folder: Folder): Proposal[] => TOOLCHAINS.flatMap((propose) => propose(folder) ?? []);

/** Such as a `frontend` beside a `backend`. */
function proposalsForParts(folder: Folder): Proposal[] {
  const names = new Set(folder.files.flatMap((path) => MANIFEST_OF_PART.exec(path)?.[1] ?? []));
  const parts = [...names].filter((name) => isPlainWord(name) && !NO_PART.test(name)).slice(0, MAX_PARTS);
  return parts.flatMap((name) =>
    proposalsFor(subfolder(folder, name)).map(({ setup, checks, preview, hosts = [] }) => ({
      setup: setup && `(cd ${name} && ${setup})`,
      checks: checks.map((check) => `cd ${name} && ${check}`),
      preview: preview && `cd ${name} && ${preview}`,
      hosts,
    })),
  );
}

/** A Makefile beside another toolchain mostly wraps it or builds something else, so it is the last to be asked. */
function propose(folder: Folder): Proposal[] {
  const own = proposalsFor(folder);
  if (hasChecks(own)) return own;
  const all = [...own, ...proposalsForParts(folder)];
  const make = hasChecks(all) ? undefined : proposeForMake(folder);
  return make ? [...all, make] : all;
}

const rule = (host: string): string => `[[rules]]\neffect = "allow"\naction = "network"\npattern = "${host}"`;

/** The text of a config.toml for this project. */
export function proposedSettings(folder: Folder, reviewer?: string): string {
  const proposals = propose(folder);
  const setup = inTurn(...proposals.map((proposal) => proposal.setup));
  const checks = proposals.flatMap((proposal) =>
    hasChecks(proposals) ? proposal.checks : (proposal.lastResort ?? []),
  );
  const preview = proposals.find((proposal) => proposal.preview)?.preview;
  const hosts = [...new Set(proposals.flatMap((proposal) => proposal.hosts ?? []))];
  const quote = (command: string): string => JSON.stringify(command);
  const paragraphs = [
    `# Makes a new worktree ready, before the agent.\n${setup ? `setup = ${quote(setup)}` : '# setup = "make deps"'}`,
    setup &&
      "# Worktrees to keep set up ahead of time, so that a new session starts at once. Each takes disk space.\nspare_worktrees = 1",
    `# Run after the agent. Exit code 0 passes.\nchecks = [${checks.map(quote).join(", ")}]`,
    reviewer &&
      `# A second agent that reviews the work. It costs one more turn for each change.\nreviewer = ${quote(reviewer)}`,
    preview && `# Serves the app on $PORT, for \`giga preview\`.\npreview = ${quote(preview)}`,
    '# Lets an agent work without questions, inside a sandbox.\n# permissions = "sandbox"',
    hosts.length > 0 &&
      `# Where the package manager downloads from. Any other host asks first.\n${hosts.map(rule).join("\n\n")}`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
