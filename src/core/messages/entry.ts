/** A page of the Cockpit where a remedy is done. A session's pages take the parameter `sessionId` or `runId`. */
export type Action =
  | "settings"
  | "project"
  | "storage"
  | "doctor"
  | "agents"
  | "models"
  | "tools"
  | "permissions"
  | "team"
  | "sources"
  | "installed"
  | "runs"
  | "inbox"
  | "tasks"
  | "queue"
  | "schedules"
  | "arena"
  | "evals"
  | "workflows"
  | "session"
  | "changes"
  | "checks"
  | "preview"
  | "terminal";

/** ICU messages. A parameter that is itself a message gives its words as `{cause}` and its remedy as `{causeRemedy}`. */
type Translated = readonly [english: string, russian: string];

/** Words that name a command or a flag are for `cli`, which is also what is stored. The Cockpit then has its own. */
export type Wording = Translated | { cli: string; cockpit: Translated };

export interface FullEntry {
  /** Left out of a remedy that is joined to several messages. */
  message?: Wording;
  /** Where the actions say it all, the Cockpit needs no words. */
  remedy?: Wording | { cli: string; cockpit?: undefined };
  actions?: readonly Action[];
}

export type Entry = Translated | FullEntry;

/** A file of the catalog. Its name begins each of its ids, so that two files never define the same one. */
export type Area<Name extends string> = Record<`${Name}.${string}`, Entry>;

/** What the command line refuses by itself. It speaks only English, and the Cockpit never shows these. */
export interface TerminalEntry {
  message?: string;
  remedy?: string;
}

type TextsIn<Part> = Part extends string
  ? Part
  : Part extends readonly (infer Item)[]
    ? Item
    : { [Key in keyof Part]: TextsIn<Part[Key]> }[keyof Part];

// Each brace, opening or closing, goes from text into an argument or back: `{count, plural, one {# file}}`.
type IsTextAfter<Passed, IsText> = Passed extends `${string}}${infer Rest}`
  ? IsTextAfter<Rest, IsText extends true ? false : true>
  : IsText;

type NameAt<Argument> = Argument extends `${infer Head}}${string}`
  ? Head extends `${infer Name},${string}` | `${infer Name}Remedy`
    ? Name
    : Head
  : never;

type NamesIn<Text, IsText = true> = Text extends `${infer Passed}{${infer Rest}`
  ? IsTextAfter<Passed, IsText> extends true
    ? NameAt<Rest> | NamesIn<Rest, false>
    : NamesIn<Rest, true>
  : never;

/** The parameters that an entry uses in any language. */
export type ParamNames<Of> = NamesIn<TextsIn<Of>>;
