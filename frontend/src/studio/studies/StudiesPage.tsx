import { Plus } from "lucide-preact";
import { api, ok } from "@/api/client";
import { LinkButton } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { date, number } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { type Column, Table } from "@/ui/Table";
import { useLoad } from "@/ui/useLoad";
import { isActive } from "../common/JobProgress";
import { Pager, usePaging } from "../common/Pager";
import { StatusBadge } from "./badges";
import { isLive, KINDS, STUDIES, type Study } from "./study";

const COLUMNS: Column<Study>[] = [
  { title: "Name", cell: (study) => <a href={`/studies/${study.id}`}>{study.name}</a> },
  { title: "Status", cell: (study) => <StatusBadge study={study} /> },
  { title: "Trials", cell: (study) => KINDS[study.design.kind][0], minor: true },
  { title: "Models", cell: (study) => study.model_names.join(", "), minor: true },
  { title: "Created", cell: (study) => date(study.created_at), minor: true },
  { title: "Finished", cell: (study) => number(study.attendance.finished), kind: "number" },
];

export function StudiesPage() {
  const paging = usePaging();
  const studies = useLoad(
    () => ok(api.GET("/api/studies", { params: { query: paging } })),
    [paging],
    {
      keep: true,
      pollMs: 2000,
      pollWhile: ({ items }) => items.some((study) => isActive(study.job) || isLive(study)),
    },
  );
  const create = (
    <LinkButton kind="primary" icon={Plus} href="/studies/new">
      New listening test
    </LinkButton>
  );
  return (
    <Page
      title={STUDIES.title}
      lead="Can people tell a model’s melodies from real ones? Ask them, blind."
      actions={Boolean(studies.data?.total) && create}
    >
      <Loaded load={studies}>
        {({ items, total }) =>
          total ? (
            <Panel>
              <Table label="Listening tests" columns={COLUMNS} rows={items} />
              <Pager paging={paging} total={total} />
            </Panel>
          ) : (
            <Empty title="No listening tests yet" action={create}>
              Choose a model, and Cantilena prepares matched melodies, a link for listeners’ phones
              and the statistics. Listeners need no account.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
