import type { ReactNode } from "react";
import { Scroller } from "./layout.tsx";

const WIDTH = 168;
const HEIGHT = 52;
const LEVEL_GAP = 36;
const NEIGHBOUR_GAP = 14;

interface GraphNode {
  id: string;
  needs: string[];
  face: ReactNode;
}

export interface GraphProps {
  label: string;
  nodes: GraphNode[];
  /** Levels go down instead of to the right. */
  downwards?: boolean;
  chosen?: string | undefined;
  onChoose?(id: string): void;
}

/** Each node stands one level beyond the furthest node that it needs. */
function placesOf(nodes: GraphNode[], downwards: boolean): Map<string, { x: number; y: number }> {
  const levels = new Map<string, number>();
  function levelOf(id: string): number {
    const needs = nodes.find((node) => node.id === id)?.needs ?? [];
    if (!levels.has(id)) levels.set(id, Math.max(-1, ...needs.map(levelOf)) + 1);
    return levels.get(id) ?? 0;
  }
  return new Map(
    nodes.map(({ id }, index) => {
      const level = levelOf(id);
      const position = nodes.slice(0, index).filter((other) => levelOf(other.id) === level).length;
      const place = downwards
        ? { x: position * (WIDTH + NEIGHBOUR_GAP), y: level * (HEIGHT + LEVEL_GAP) }
        : { x: level * (WIDTH + LEVEL_GAP), y: position * (HEIGHT + NEIGHBOUR_GAP) };
      return [id, place];
    }),
  );
}

function edge(from: { x: number; y: number }, to: { x: number; y: number }, downwards: boolean): string {
  const bend = LEVEL_GAP / 2;
  if (downwards) {
    const x = from.x + WIDTH / 2;
    const y = from.y + HEIGHT;
    const endX = to.x + WIDTH / 2;
    return `M${x} ${y}C${x} ${y + bend} ${endX} ${to.y - bend} ${endX} ${to.y}`;
  }
  const x = from.x + WIDTH;
  const y = from.y + HEIGHT / 2;
  const endY = to.y + HEIGHT / 2;
  return `M${x} ${y}C${x + bend} ${y} ${to.x - bend} ${endY} ${to.x} ${endY}`;
}

export function Graph({ label, nodes, downwards = false, chosen, onChoose }: GraphProps) {
  const places = placesOf(nodes, downwards);
  const at = (id: string) => places.get(id) ?? { x: 0, y: 0 };
  const size = {
    width: Math.max(0, ...nodes.map(({ id }) => at(id).x)) + WIDTH,
    height: Math.max(0, ...nodes.map(({ id }) => at(id).y)) + HEIGHT,
  };
  const Node = onChoose ? "button" : "div";
  return (
    <Scroller label={label} className="card bg-side p-4">
      <div className={downwards ? "relative mx-auto" : "relative"} style={size}>
        <svg {...size} aria-hidden="true" className="absolute fill-none stroke-muted/50">
          {nodes.flatMap(({ id, needs }) =>
            needs.map((need) => <path key={`${need} ${id}`} d={edge(at(need), at(id), downwards)} />),
          )}
        </svg>
        {nodes.map((node) => (
          <Node
            key={node.id}
            aria-pressed={onChoose && node.id === chosen}
            className="card absolute flex items-center gap-2 px-3 text-left text-sm aria-pressed:border-accent"
            style={{ left: at(node.id).x, top: at(node.id).y, width: WIDTH, height: HEIGHT }}
            onClick={() => onChoose?.(node.id)}
          >
            {node.face}
          </Node>
        ))}
      </div>
    </Scroller>
  );
}
