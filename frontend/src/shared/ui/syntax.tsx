import { common, createLowlight } from "lowlight";
import type { ReactNode } from "react";
import { marked, type Span } from "./marks.tsx";

const lowlight = createLowlight(common);

type Tree = ReturnType<typeof lowlight.highlight>;

/** `name` is a language or a file extension. */
export function highlight(text: string, name: string, marks: readonly Span[]): ReactNode {
  let offset = 0;
  function render(node: Tree["children"][number], index: number): ReactNode {
    if (node.type === "element") {
      return (
        <span key={index} className={[node.properties.className].flat().join(" ")}>
          {node.children.map(render)}
        </span>
      );
    }
    const piece = node.type === "text" ? node.value : "";
    offset += piece.length;
    return marked(piece, offset - piece.length, marks);
  }
  return lowlight.registered(name) ? lowlight.highlight(name, text).children.map(render) : marked(text, 0, marks);
}
