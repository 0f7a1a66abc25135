/** Chooses a legible part of a graph, and places it on the page. */
import { graphlib, layout } from "@dagrejs/dagre";
import type { Schema } from "@/api/client";

type Node = Schema<"Node">;
type Edge = Schema<"Edge">;
interface Point {
  x: number;
  y: number;
}

const MOST_NODES = 17;
/** How many new nodes the first node brings into the picture, and how many each other does. */
const [FIRST_BRANCHES, BRANCHES] = [6, 2];
const LETTER_WIDTH = 7;
const MOST_LETTERS = 30;

const likeliest = (edges: Edge[]) =>
  edges.toSorted((a, b) => (b.probability ?? 0) - (a.probability ?? 0));
const short = (text: string) =>
  text.length > MOST_LETTERS ? `…${text.slice(1 - MOST_LETTERS)}` : text;

/** The first node, and the likeliest ways on from it. Each node also keeps its likeliest way back. */
function choose(nodes: Node[]) {
  const known = new Map(nodes.map((node) => [node.id, node]));
  const shown = nodes.slice(0, 1);
  const edges: (Edge & { source: number })[] = [];
  for (const node of shown) {
    const ways = likeliest(node.edges).filter(({ target }) => known.has(target));
    const isShown = ({ target }: Edge) => shown.some(({ id }) => id === target);
    const room = Math.min(node === nodes[0] ? FIRST_BRANCHES : BRANCHES, MOST_NODES - shown.length);
    const taken = [
      ...ways.filter(isShown).slice(0, 1),
      ...ways.filter((way) => !isShown(way)).slice(0, room),
    ];
    for (const way of taken) {
      if (!isShown(way)) shown.push(known.get(way.target) as Node);
      edges.push({ ...way, source: node.id });
    }
  }
  return { shown, edges };
}

export function arrange(nodes: Node[]) {
  const { shown, edges } = choose(nodes);
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 12, edgesep: 10, ranksep: 64, marginx: 4, marginy: 4 });
  // The layout adds positions to these objects.
  const boxes = shown.map(({ id, label }) => {
    const box = {
      id,
      label,
      text: short(label),
      width: short(label).length * LETTER_WIDTH + 24,
      height: 30,
      x: 0,
      y: 0,
    };
    graph.setNode(`${id}`, box);
    return box;
  });
  const arrows = edges.map((edge, index) => {
    const text = short(edge.label);
    const arrow = {
      ...edge,
      text,
      width: text.length * LETTER_WIDTH,
      height: 14,
      labelpos: "c" as const,
      x: 0,
      y: 0,
      points: [] as Point[],
    };
    graph.setEdge(`${edge.source}`, `${edge.target}`, arrow, `${index}`);
    return arrow;
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return { boxes, arrows, width, height };
}

/** A smooth SVG path from the first point to the last, drawn towards those between. */
export function curve(points: Point[]): string {
  const text = ({ x, y }: Point) => `${x} ${y}`;
  return points
    .map((point, index) => {
      const next = points[index + 1];
      if (index === 0) return `M${text(point)}`;
      if (!next) return `L${text(point)}`;
      return `Q${text(point)} ${text({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
    })
    .join("");
}
