import { common, createLowlight } from "lowlight";
import type { ReactNode } from "react";

const lowlight = createLowlight(common);

type Tree = ReturnType<typeof lowlight.highlight>;

function render(nodes: Tree["children"]): ReactNode[] {
  return nodes.map((node, index) =>
    node.type === "element" ? (
      <span key={index} className={[node.properties.className].flat().join(" ")}>
        {render(node.children)}
      </span>
    ) : (
      node.type === "text" && node.value
    ),
  );
}

/** `name` is a language or a file extension. */
export function highlight(text: string, name: string): ReactNode {
  return lowlight.registered(name) ? render(lowlight.highlight(name, text).children) : text;
}
