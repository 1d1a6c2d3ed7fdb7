import type { Issue, PullRequest, PullRequestCheck } from "../../contracts/pull-requests.ts";

/** Each is a path on the forge, such as `acme/shop`. They differ when branches are pushed to a fork. */
export interface Repositories {
  base: string;
  head: string;
}

export interface Opened {
  number: number;
  url: string;
}

export interface Check extends PullRequestCheck {
  /** What the forge needs to find its log. */
  job: string | null;
  description: string;
}

export interface Pull extends Opened {
  state: PullRequest["state"];
  head: string;
  mergeCommit: string | null;
  /** Those of `head`. */
  checks: Check[];
  /** Changes when somebody comments. Null where asking for the comments is as cheap. */
  activity: string | null;
}

export interface Comment {
  id: string;
  author: string;
  isFromWriter: boolean;
  /** It is part of a review, and not of the talk around one. */
  isReview: boolean;
  isResolved: boolean;
  text: string;
  path: string | null;
  line: number | null;
  url: string;
  /** Where an answer goes, if the forge has threads for it. */
  thread: string | null;
}

export interface NewPull {
  branch: string;
  base: string;
  title: string;
  body: string;
  draft?: boolean | undefined;
}

/** One repository on GitHub, GitLab or Gitea. It has no way to merge. */
export interface Forge {
  /** The branch's newest pull request. An open one comes first. */
  find(branch: string): Promise<(Opened & Pick<Pull, "state"> & { base: string }) | undefined>;
  open(pull: NewPull): Promise<Opened>;
  edit(number: number, text: { title?: string | undefined; body: string }): Promise<void>;
  /** One that no longer exists is left out. */
  read(numbers: readonly number[]): Promise<Pull[]>;
  comments(number: number): Promise<Comment[]>;
  /** Empty if the forge keeps none for this check. */
  log(check: Check): Promise<string>;
  reply(number: number, comment: Pick<Comment, "thread" | "url">, text: string): Promise<void>;
  issues(labels: readonly string[]): Promise<Issue[]>;
}

/** A forge's links are shown as links, so nothing but a web address passes. */
export const webLink = (url: string | null | undefined): string | null =>
  url && /^https?:\/\//.test(url) ? url : null;

export function openFirst<Found extends Pick<Pull, "state">>(newestFirst: readonly Found[]): Found | undefined {
  return newestFirst.find(({ state }) => state === "OPEN") ?? newestFirst[0];
}

export function hasLabels(own: readonly { name: string }[], wanted: readonly string[]): boolean {
  return wanted.every((label) => own.some(({ name }) => name.toLowerCase() === label.toLowerCase()));
}

/** Asks about each person once. */
export function askingOnce<Key>(ask: (key: Key) => Promise<boolean>): (key: Key) => Promise<boolean> {
  const answers = new Map<Key, Promise<boolean>>();
  return (key) => {
    const answer = answers.get(key) ?? ask(key);
    answers.set(key, answer);
    return answer;
  };
}
