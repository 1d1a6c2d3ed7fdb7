import type { TaskDraft } from "../../../contracts/tasks.ts";
import type { Message } from "../../../core/messages/say.ts";

export interface ListFile {
  /** From the project's root, if it is inside. */
  path: string;
  name: string;
  /** Its name says nothing about which list it is. */
  isPasted: boolean;
}

/** A draft that an import found. */
export interface Found extends TaskDraft {
  source: string;
  /** Its own words, without the context that its prompt adds. By default the prompt. */
  text?: string;
  /** What it is known by within its file. */
  key?: string;
  /** The headings that it stands under, which tell items of the same words apart. */
  place?: string;
  /** The first lines of the items around it and in it, of which an import into format 1 made the tasks. */
  relatives?: string[];
  /** The drafts of the same list that it comes after. */
  follows?: Found[];
  /** It is finished or postponed. It adds no task, but an earlier import may have made one. */
  isLeftOut?: boolean;
}

export interface Reading {
  found: Found[];
  /** How the list was understood. */
  account: Message[];
  leftOut: Message[];
}
