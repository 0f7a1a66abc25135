import { api, ok, type Schema } from "@/api/client";
import { date } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import type { Column } from "@/ui/Table";
import { JobBadge } from "../common/JobProgress";
import { PagedTable, usePaged } from "../common/PagedTable";
import { KINDS } from "./kinds";
import "./EvaluationsPage.css";

const COLUMNS: Column<Schema<"EvaluationSummary">>[] = [
  {
    title: "Evaluation",
    cell: ({ id, name, job }) => (
      <>
        <a href={`/evaluations/${id}`}>{name}</a> <JobBadge job={job} />
      </>
    ),
  },
  { title: "Kind", minor: true, cell: (row) => KINDS[row.kind].title },
  {
    title: "Started",
    minor: true,
    cell: (row) => <span class="muted">{date(row.created_at)}</span>,
  },
];

export function EvaluationsPage() {
  const evaluations = usePaged((query) => ok(api.GET("/api/evaluations", { params: { query } })));
  return (
    <Page title="Evaluate" lead="Measure the algorithms on your own music.">
      <div class="columns questions">
        {Object.entries(KINDS).map(([kind, { title, question }]) => (
          <a class="panel stack tight" href={`/evaluations/new?kind=${kind}`}>
            <h2>{title}</h2>
            <p class="muted small">{question}</p>
          </a>
        ))}
      </div>
      <Panel title="Results">
        <PagedTable
          label="Evaluations"
          columns={COLUMNS}
          list={evaluations}
          empty="Nothing has been evaluated yet. Choose a question above."
        />
      </Panel>
    </Page>
  );
}
