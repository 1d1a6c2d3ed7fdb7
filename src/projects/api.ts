export { BackupSummary, summarize, verifyArchive } from "./backup/archive.ts";
export { restoreBackup } from "./backup/restore.ts";
export { InitPlan } from "./bootstrap.ts";
export { PROJECT_CONFIG_FILE, readProjectConfig } from "./config.ts";
export { definitionFiles } from "./definition-files.ts";
export type { BranchState } from "./environment/branch.ts";
export { editorCommand, launchEditor } from "./environment/editor.ts";
export type { Push } from "./environment/outgoing.ts";
export type { Remotes } from "./environment/remotes.ts";
export {
  type Change,
  filesOf,
  listChanges,
  NO_MODE,
  pathsIn,
  pathsOf,
  type Range,
  reversed,
  type Step,
  selectChanges,
  stepsOf,
} from "./git/diffs.ts";
export type { EditedLines, Line } from "./git/edited-lines.ts";
export { fetchCommit } from "./git/fetching.ts";
export { watchHead } from "./git/head-watch.ts";
export type { TreeEntry } from "./git/index-entries.ts";
export { GITLINK_MODE } from "./git/index-entries.ts";
export { checkoutAt, commonDirOf, gitDirOf, operationIn } from "./git/layout.ts";
export type { Merged } from "./git/merge.ts";
export { hunkHeaders } from "./git/patches.ts";
export { coveredBy } from "./git/paths.ts";
export { sessionRef } from "./git/refs.ts";
export { createGit, type Git, OWN_SETTINGS_FILE, outputOf, withoutRepositoryVariables } from "./git/runner.ts";
export type { Trees } from "./git/trees.ts";
export { InstructionSource, readInstructionFiles } from "./instructions.ts";
export { NewNote, Note } from "./memory.ts";
export { changeSetting, findSetting, listSettings, Setting, SettingValue } from "./preferences.ts";
export { createProjects, type Projects } from "./service.ts";
export type { Original } from "./set-up/copies.ts";
export { type Inputs, isUnseen, type Recipe } from "./set-up/provenance.ts";
export type { SetUpTerms } from "./set-up/records.ts";
export { type ProjectPolicy, TrustState } from "./trust.ts";
export { rebaseOnto } from "./workspace/base.ts";
export type { PlannedMerge } from "./workspace/file-merges.ts";
export { runFiltersInCheckout } from "./workspace/filters.ts";
export type { Checkpoint, CreatedWorkspace, Inspection } from "./workspace/lifecycle.ts";
export { secretsInLocalFiles } from "./workspace/local-files.ts";
export { folderOf, revisionsOf, type WorkspaceOwner } from "./workspace/owner.ts";
export type { Project } from "./workspace/resolver.ts";
export { finishSwap, rollBackSwap } from "./workspace/swap.ts";
export { FolderListing, listFolders, readWorkspaceEntry, WorkspaceEntry } from "./workspace/tree.ts";
export { privateFolderOf } from "./workspace/worktrees.ts";
