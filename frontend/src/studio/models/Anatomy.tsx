import { api, at, ok, type Schema } from "@/api/client";
import { number, words } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Panel";
import { type Column, Table } from "@/ui/Table";
import { useLoad } from "@/ui/useLoad";
import { GraphBrowser } from "./GraphBrowser";

type Graph = Schema<"GraphSummary">;

/** What a model is made of: the size of each of its graphs, and a way to wander through them. */
export function Anatomy({ modelId }: { modelId: string }) {
  const anatomy = useLoad(() => ok(api.GET("/api/models/{id}/anatomy", at(modelId))), [modelId]);
  return (
    <Loaded load={anatomy}>
      {({ graphs }) => (
        <>
          <GraphBrowser modelId={modelId} graphs={graphs} />
          <Panel title="Anatomy">
            <Table label="Anatomy" columns={columns(graphs)} rows={graphs} />
          </Panel>
        </>
      )}
    </Loaded>
  );
}

function columns(graphs: Graph[]): Column<Graph>[] {
  const names = [...new Set(graphs.flatMap((graph) => Object.keys(graph.figures)))];
  const figures = names.map(
    (name): Column<Graph> => ({
      title: words(name),
      kind: "number",
      cell: ({ figures }) => (name in figures ? number(figures[name] ?? 0) : "–"),
    }),
  );
  return [{ title: "Graph", cell: (graph) => graph.name }, ...figures];
}
