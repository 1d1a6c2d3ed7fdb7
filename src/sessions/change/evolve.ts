import { isDeepStrictEqual } from "node:util";
import type { Published, Revisions, Workspace } from "../../contracts/workspace.ts";
import type { Content, Fact } from "./facts.ts";
import { digestOf, type SessionChange, totalsOf } from "./state.ts";

const MAX_EDITS = 20;

const UNREVIEWED = { reviewed: null, reviewedDigest: null, allReviewed: false };
const UNPUBLISHED = { commit: null, digest: null, partial: false, previous: null, pushed: null, pullRequest: null };

type Evolution<Type> = (change: SessionChange, fact: Extract<Fact, { type: Type }>) => SessionChange;

function withWorkspace(change: SessionChange, fields: Partial<Workspace>): SessionChange {
  return { ...change, workspace: { ...change.workspace, ...fields } };
}

function withPublished(change: SessionChange, fields: Partial<Published>): SessionChange {
  return { ...change, published: { ...change.published, ...fields } };
}

function withRevisions(change: SessionChange, moved: Partial<Revisions>): SessionChange {
  const { revisions } = change.workspace;
  return withWorkspace(change, { revisions: revisions && { ...revisions, ...moved } });
}

function withContent(change: SessionChange, { tree, pending }: Content): SessionChange {
  const { workspace } = change;
  const digest = digestOf(workspace.revisions?.base ?? "", tree);
  const allReviewed = workspace.allReviewed && digest === workspace.digest;
  return { ...withWorkspace(change, { digest, allReviewed }), changes: pending };
}

/** No agent can be made to forget, so with other turns the next run starts a new conversation. */
function withRewound(change: SessionChange, rewound: string[]): SessionChange {
  return { ...change, rewound, native: null };
}

const isStillAt = ({ workspace }: SessionChange, at: Revisions): boolean => isDeepStrictEqual(workspace.revisions, at);

const EVOLUTIONS: { [Type in Fact["type"]]: Evolution<Type> } = {
  created(change, { made }) {
    const created = withWorkspace(change, { ...made, state: "created", parkedTip: null });
    if (change.workspace.state !== "discarded") return created;
    // A follow-up to a discarded change starts a new one, on a new branch.
    const afresh = withWorkspace(created, { ...UNREVIEWED, digest: null, conflicts: [], edits: [], landed: null });
    return withPublished(afresh, UNPUBLISHED);
  },
  ready: (change) => withWorkspace(change, { state: "ready" }),
  putAway(change, { parkedTip = change.workspace.parkedTip }) {
    return change.workspace.state === "discarded" ? change : withWorkspace(change, { state: "planned", parkedTip });
  },
  started(change, { commit }) {
    const started = withRevisions(change, { start: commit, mergeBase: commit, checkpoint: commit });
    return withWorkspace(started, UNREVIEWED);
  },
  saved(change, { checkpoint, content, conflicts }) {
    const saved = withRevisions(content ? withContent(change, content) : change, { checkpoint });
    if (!conflicts) return saved;
    return withWorkspace(saved, { conflicts, hasMerged: change.workspace.hasMerged || conflicts.length > 0 });
  },
  noticed(change, { at, content, conflicts, allReviewed }) {
    if (!isStillAt(change, at) || change.workspace.state === "discarded") return change;
    const hasMerged = change.workspace.hasMerged || conflicts.length > 0;
    return withWorkspace(withContent(change, content), { conflicts, hasMerged, allReviewed });
  },
  shown(change, { digest, reviewed, allReviewed }) {
    const isPresent = digest === change.workspace.digest;
    return withWorkspace(change, { reviewed, reviewedDigest: digest, allReviewed: allReviewed && isPresent });
  },
  rebased(change, { at, revisions, reviewed, conflicts = [], branch }) {
    if (!isStillAt(change, at)) return change;
    const { workspace } = change;
    // What could be undone stood on the old base.
    return withWorkspace(change, {
      revisions,
      reviewed,
      conflicts,
      hasMerged: workspace.hasMerged || conflicts.length > 0,
      baseBranch: branch ?? workspace.baseBranch,
      collidedDigest: null,
      lastApply: null,
      edits: [],
    });
  },
  edited(change, { edit, rewound, hasMarkers, reviewed }) {
    const { edits, hasMerged } = change.workspace;
    const moved = withRevisions(edit.kind === "rewind" ? withRewound(change, rewound) : change, {
      checkpoint: edit.after,
    });
    return withWorkspace(moved, {
      ...reviewed,
      edits: [...edits, edit].slice(-MAX_EDITS),
      hasMerged: hasMerged || hasMarkers,
    });
  },
  editUndone(change, { edit, checkpoint }) {
    const { reviewed, reviewedDigest } = edit;
    const edits = change.workspace.edits.toSpliced(
      change.workspace.edits.findLastIndex(({ before }) => before === edit.before),
      1,
    );
    const moved = withRevisions(edit.kind === "rewind" ? withRewound(change, edit.rewound) : change, { checkpoint });
    return withWorkspace(moved, { edits, reviewed, reviewedDigest });
  },
  applied(change, { mergeBase, pending, lastApply }) {
    const applied = withWorkspace(withRevisions(change, { mergeBase }), { lastApply, collidedDigest: null });
    return change.workspace.state === "discarded" ? applied : { ...applied, changes: pending };
  },
  collided: (change, { digest }) => withWorkspace(change, { collidedDigest: digest }),
  committed(change, { commit, digest, partial, parent }) {
    const { published } = change;
    // A crash can have this recorded twice.
    if (published.commit === commit) return withPublished(change, { digest, partial });
    const previous = parent && {
      tip: parent,
      commit: published.commit,
      digest: published.digest,
      partial: published.partial,
    };
    return withPublished(withWorkspace(change, { collidedDigest: null }), {
      commit,
      digest,
      partial,
      previous: previous || null,
    });
  },
  commitUndone(change) {
    const { commit, digest, partial } = change.published.previous ?? change.published;
    return withPublished(change, { commit, digest, partial, previous: null });
  },
  pushed: (change, { commit }) => withPublished(change, { pushed: commit }),
  proposed: (change, { url }) => withPublished(change, { pullRequest: url }),
  landed: (change, { landed }) => withWorkspace(change, { landed, collidedDigest: null }),
  discarded(change, { commit, tip }) {
    const emptied = withRevisions(change, { checkpoint: change.workspace.revisions?.mergeBase ?? commit });
    return {
      ...withWorkspace(emptied, { state: "discarded", discarded: commit, discardedTip: tip, parkedTip: null }),
      changes: totalsOf([]),
    };
  },
  restored(change, { made, checkpoint, content }) {
    return withWorkspace(withRevisions(withContent(change, content), { checkpoint }), { ...made, state: "created" });
  },
  written: (change, { id }) => withWorkspace(change, { lastWrite: id, recovered: [] }),
  recovered: (change, { warnings }) => withWorkspace(change, { recovered: warnings }),
};

/** The change once a fact is known. It reads nothing and writes nothing. */
export function evolve(change: SessionChange, fact: Fact): SessionChange {
  // The table pairs each type with its own fact, which an index by a union cannot tell the compiler.
  const evolution = EVOLUTIONS[fact.type] as Evolution<Fact["type"]>;
  return evolution(change, fact);
}
