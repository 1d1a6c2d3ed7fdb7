import type { ReactNode } from "react";
import { useMedia } from "../hooks/use-media.ts";
import { Scroller } from "./layout.tsx";

const WIDTH = 168;
const HEIGHT = 52;
const LEVEL_GAP = 36;
const NEIGHBOUR_GAP = 14;
const GUTTER = 48;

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

interface Point {
  x: number;
  y: number;
}

interface Layout {
  /** `position` counts within the node's level, and `row` through all levels. */
  place(node: { level: number; position: number; row: number }): Point;
  edge(from: Point, to: Point): string;
}

const BEND = LEVEL_GAP / 2;

const RIGHTWARDS: Layout = {
  place: ({ level, position }) => ({ x: level * (WIDTH + LEVEL_GAP), y: position * (HEIGHT + NEIGHBOUR_GAP) }),
  edge(from, to) {
    const [x, y, endY] = [from.x + WIDTH, from.y + HEIGHT / 2, to.y + HEIGHT / 2];
    return `M${x} ${y}C${x + BEND} ${y} ${to.x - BEND} ${endY} ${to.x} ${endY}`;
  },
};

const DOWNWARDS: Layout = {
  place: ({ level, position }) => ({ x: position * (WIDTH + NEIGHBOUR_GAP), y: level * (HEIGHT + LEVEL_GAP) }),
  edge(from, to) {
    const [x, y, endX] = [from.x + WIDTH / 2, from.y + HEIGHT, to.x + WIDTH / 2];
    return `M${x} ${y}C${x} ${y + BEND} ${endX} ${to.y - BEND} ${endX} ${to.y}`;
  },
};

/** For a phone: one node a row, however wide a level is, and the edges as arcs beside them. */
const COLUMN: Layout = {
  place: ({ row }) => ({ x: GUTTER, y: row * (HEIGHT + NEIGHBOUR_GAP / 2) }),
  edge(from, to) {
    const [y, endY] = [from.y + HEIGHT * 0.7, to.y + HEIGHT * 0.3];
    const x = Math.max(-GUTTER / 4, GUTTER - 14 - (endY - y) / 8);
    return `M${GUTTER} ${y}C${x} ${y} ${x} ${endY} ${GUTTER} ${endY}`;
  },
};

/** Each node stands one level beyond the furthest node that it needs. */
function placesOf(nodes: GraphNode[], layout: Layout): Map<string, Point> {
  const levels = new Map<string, number>();
  function levelOf(id: string): number {
    const needs = nodes.find((node) => node.id === id)?.needs ?? [];
    if (!levels.has(id)) levels.set(id, Math.max(-1, ...needs.map(levelOf)) + 1);
    return levels.get(id) ?? 0;
  }
  const rows = nodes.map(({ id }) => ({ id, level: levelOf(id) })).sort((one, other) => one.level - other.level);
  return new Map(
    rows.map(({ id, level }, row) => {
      const position = row - rows.findIndex((other) => other.level === level);
      return [id, layout.place({ level, position, row })];
    }),
  );
}

export function Graph({ label, nodes, downwards = false, chosen, onChoose }: GraphProps) {
  const isNarrow = useMedia("(max-width: 767px)");
  const spread = downwards ? DOWNWARDS : RIGHTWARDS;
  const layout = isNarrow ? COLUMN : spread;
  const places = placesOf(nodes, layout);
  const at = (id: string) => places.get(id) ?? { x: 0, y: 0 };
  const size = {
    width: isNarrow ? "100%" : Math.max(0, ...nodes.map(({ id }) => at(id).x)) + WIDTH,
    height: Math.max(0, ...nodes.map(({ id }) => at(id).y)) + HEIGHT,
  };
  const width = isNarrow ? `calc(100% - ${GUTTER}px)` : WIDTH;
  const Node = onChoose ? "button" : "div";
  return (
    <Scroller label={label} className="card bg-side p-4">
      <div className={downwards ? "relative mx-auto" : "relative"} style={size}>
        <svg {...size} aria-hidden="true" className="absolute fill-none stroke-muted/50">
          {nodes.flatMap(({ id, needs }) =>
            needs.map((need) => <path key={`${need} ${id}`} d={layout.edge(at(need), at(id))} />),
          )}
        </svg>
        {nodes.map((node) => (
          <Node
            key={node.id}
            aria-pressed={onChoose && node.id === chosen}
            className="card absolute flex items-center gap-2 px-3 text-left text-sm aria-pressed:border-accent"
            style={{ left: at(node.id).x, top: at(node.id).y, width, height: HEIGHT }}
            onClick={() => onChoose?.(node.id)}
          >
            {node.face}
          </Node>
        ))}
      </div>
    </Scroller>
  );
}
