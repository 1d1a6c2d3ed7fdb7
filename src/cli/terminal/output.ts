import { type Paint, paintFor, table } from "./text.ts";

interface Channel {
  paint: Paint;
  isTerminal: boolean;
  write(text: string): void;
}

interface Listing<Item> {
  row(item: Item, paint: Paint): string[];
  heading?: string[];
  /** Says that there are none, and how to get one. */
  empty: string;
}

/** Results go to stdout; progress and diagnostics to stderr. */
export interface Output {
  json: boolean;
  stdout: Channel;
  stderr: Channel;
  /** Prints the value with `--json`, else what `forPeople` makes of it. */
  result<T>(value: T, forPeople: (value: T, paint: Paint) => string): void;
  /** Prints a page as a table, an item a line. Anything else about it goes to stderr, so that lines can be counted. */
  list<Item>(page: { items: Item[]; nextCursor?: string | null }, listing: Listing<Item>): void;
  note(line: string): void;
  /** A note that `--json` leaves out. */
  aside(line: string): void;
  /** Resolves once a slow reader of stdout has caught up. */
  drained(): Promise<void> | undefined;
}

function channelOf(name: "stdout" | "stderr", env: NodeJS.ProcessEnv): Channel {
  // Node sets a stream up on first use, which takes milliseconds that a quiet command should not pay.
  let paint: Paint | undefined;
  return {
    get paint() {
      paint ??= paintFor(process[name], env);
      return paint;
    },
    get isTerminal() {
      return process[name].isTTY === true;
    },
    write: (text) => void process[name].write(text),
  };
}

export function createOutput(json: boolean, env: NodeJS.ProcessEnv): Output {
  const stdout = channelOf("stdout", env);
  const stderr = channelOf("stderr", env);
  const note = (line: string): void => stderr.write(`${line}\n`);
  const result: Output["result"] = (value, forPeople) => {
    const text = json ? JSON.stringify(value) : forPeople(value, stdout.paint);
    if (text) stdout.write(`${text}\n`);
  };
  return {
    json,
    stdout,
    stderr,
    result,
    list(page, { row, heading, empty }) {
      result(page, ({ items }, paint) =>
        table([
          ...(heading && items.length > 0 ? [heading.map(paint.dim)] : []),
          ...items.map((item) => row(item, paint)),
        ]),
      );
      if (json) return;
      if (page.items.length === 0) note(empty);
      if (page.nextCursor) note(`There are more: raise --limit, or pass --cursor ${page.nextCursor}`);
    },
    note,
    aside: (line) => (json ? undefined : note(line)),
    drained: () =>
      process.stdout.writableNeedDrain ? new Promise((resolve) => process.stdout.once("drain", resolve)) : undefined,
  };
}
