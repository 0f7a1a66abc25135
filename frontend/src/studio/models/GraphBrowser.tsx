import { Download, Undo2 } from "lucide-preact";
import { api, ok, type Schema } from "@/api/client";
import { Bars, chance } from "@/ui/Bars";
import { LinkButton } from "@/ui/Button";
import { count } from "@/ui/format";
import { Select } from "@/ui/inputs";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Panel";
import { useLoad } from "@/ui/useLoad";
import { useQuery } from "../common/useQuery";
import { GraphPicture } from "./GraphPicture";
import "./GraphBrowser.css";

const NEIGHBOURS = 150;
const MOST_EXPECTED = 12;

/** One node of a graph at a time: what lies beyond it, and what it expects. */
export function GraphBrowser({
  modelId,
  graphs,
}: {
  modelId: string;
  graphs: Schema<"GraphSummary">[];
}) {
  const { query, link, change } = useQuery();
  const sizes = graphs.map(({ size }) => size);
  const graph = Number(query.graph ?? sizes.indexOf(Math.max(...sizes)));
  const root = Number(query.node ?? 0);
  const params = { path: { id: modelId, graph }, query: { root, limit: NEIGHBOURS } };
  const around = useLoad(
    () => ok(api.GET("/api/models/{id}/anatomy/{graph}/nodes", { params })),
    [params],
    { keep: true },
  );
  const linkTo = (node: number) => link({ node: `${node}` });

  const actions = (
    <>
      {root !== 0 && (
        <LinkButton href={linkTo(0)} size="small" icon={Undo2}>
          Back to the root
        </LinkButton>
      )}
      <LinkButton
        href={`/api/models/${modelId}/anatomy/${graph}/dot?root=${root}`}
        download
        size="small"
        icon={Download}
      >
        DOT
      </LinkButton>
    </>
  );
  return (
    <Panel
      title="Inside the model"
      lead="Each node is something that the model remembers. Choose one to see what it expects next."
      actions={actions}
    >
      {graphs.length > 1 && (
        <div class="filters">
          <Select
            label="Graph"
            options={graphs.map(({ name, size }, index) => [
              index,
              `${name} (${count(size, "node")})`,
            ])}
            value={graph}
            onChange={(index) => change({ graph: `${index}`, node: undefined })}
          />
        </div>
      )}
      <Loaded load={around}>
        {({ nodes }) => (
          <div class="graph-browser">
            <GraphPicture nodes={nodes} linkTo={linkTo} />
            {nodes[0] && <Expectation node={nodes[0]} linkTo={linkTo} />}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

function Expectation({ node, linkTo }: { node: Schema<"Node">; linkTo: (id: number) => string }) {
  // An object lists keys that look like integers first, whatever order they came in.
  const expected = Object.entries(node.next).sort(([, a], [, b]) => b - a);
  const rest = expected.slice(MOST_EXPECTED);
  const bars = expected.slice(0, MOST_EXPECTED).map(([name, share]) => ({ name, share }));
  if (rest.length)
    bars.push({
      name: count(rest.length, "other"),
      share: rest.reduce((sum, [, share]) => sum + share, 0),
    });
  return (
    <section class="stack" aria-label="This node">
      <h3>Expected after {node.label}</h3>
      <Bars bars={bars} />
      <details class="small">
        <summary>{count(node.edges.length, "way")} on from here</summary>
        <ul>
          {node.edges.map(({ target, label, kind, probability }) => (
            <li>
              <a href={linkTo(target)}>{label || `node ${target}`}</a>{" "}
              <span class="muted">
                {kind} {probability !== null && chance(probability)}
              </span>
            </li>
          ))}
        </ul>
      </details>
    </section>
  );
}
