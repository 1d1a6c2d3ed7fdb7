import { Lexer, type MarkedToken, type Token } from "marked";
import { Fragment, memo, type ReactNode } from "react";
import { cx } from "../lib/format.ts";
import { Code } from "./code.tsx";

// Past this, parsing on every update would stall the page.
const MAX_MARKDOWN_LENGTH = 30_000;
// A browser takes very long to find where such a word may wrap, unless it may wrap anywhere.
const LONG_WORD = /(^|\s)\S{1000}/;
const SAFE_LINK = /^(https?|mailto):/i;

const all = (tokens: Token[]): ReactNode =>
  tokens.map((token, index) => <Fragment key={index}>{render(token as MarkedToken)}</Fragment>);

const each = <Part,>(parts: Part[], draw: (part: Part) => ReactNode): ReactNode =>
  parts.map((part, index) => <Fragment key={index}>{draw(part)}</Fragment>);

/** Builds elements, never HTML. Markup shows as the text that it is, and an image is only a link to itself. */
function render(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "paragraph":
      return <p className="whitespace-pre-wrap">{all(token.tokens)}</p>;
    case "heading":
      return <p className="pt-1 font-semibold">{all(token.tokens)}</p>;
    case "code":
      return (
        <pre className="code rounded-md border bg-side p-2.5">
          <Code text={token.text} language={token.lang ?? ""} />
        </pre>
      );
    case "list": {
      const items = each(token.items, (item) => <li>{all(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return (
        <table>
          <thead>
            <tr>
              {each(token.header, (cell) => (
                <th>{all(cell.tokens)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {each(token.rows, (row) => (
              <tr>
                {each(row, (cell) => (
                  <td>{all(cell.tokens)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      );
    case "link":
    case "image":
      return SAFE_LINK.test(token.href) ? (
        <a href={token.href} title={token.href} target="_blank" rel="noreferrer">
          {token.type === "link" ? all(token.tokens) : token.text || token.href}
        </a>
      ) : (
        token.text
      );
    case "blockquote":
      return <blockquote>{all(token.tokens)}</blockquote>;
    case "strong":
      return <strong className="font-semibold">{all(token.tokens)}</strong>;
    case "em":
      return <em>{all(token.tokens)}</em>;
    case "del":
      return <del>{all(token.tokens)}</del>;
    case "codespan":
      return <code>{token.text}</code>;
    case "text":
      return token.tokens ? all(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "space":
    case "def":
      return null;
    default:
      return <span className="whitespace-pre-wrap">{token.raw}</span>;
  }
}

const Block = memo(
  ({ token }: { token: Token }) => render(token as MarkedToken),
  (before, after) => before.token.raw === after.token.raw,
);

export const Markdown = memo(({ text }: { text: string }) => (
  <div className={cx("prose", LONG_WORD.test(text) && "break-all")}>
    {text.length > MAX_MARKDOWN_LENGTH ? (
      <p className="whitespace-pre-wrap">{text}</p>
    ) : (
      each(Lexer.lex(text), (token) => <Block token={token} />)
    )}
  </div>
));
