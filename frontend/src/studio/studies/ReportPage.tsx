import { Printer } from "lucide-preact";
import { useRoute } from "preact-iso";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { date } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Resource } from "../common/Resource";
import { DesignFacts } from "./DesignTab";
import { Findings } from "./Findings";
import { STUDIES, type Study, useResults, useStudy } from "./study";
import "./studies.css";

export function ReportPage() {
  const study = useStudy(useRoute().params.id ?? "");
  return (
    <Resource load={study} parent={STUDIES}>
      {(data) => <Report study={data} />}
    </Resource>
  );
}

function Report({ study }: { study: Study }) {
  const { opened_at, closed_at } = study;
  const results = useResults(study, false);
  const until = closed_at ? `closed ${date(closed_at)}` : "still open";
  return (
    <div class="study-report">
      <Page
        title={study.name}
        parent={{ title: "Back to the test", href: `/studies/${study.id}` }}
        lead={opened_at && `A blind listening test, opened ${date(opened_at)} and ${until}.`}
        actions={
          <Button kind="primary" icon={Printer} onClick={() => print()}>
            Print
          </Button>
        }
      >
        <Loaded load={results}>
          {(data) =>
            data.without_exclusions.answers ? (
              <>
                <Findings study={study} results={data} />
                <Panel title="Methods">
                  <p>{data.methods}</p>
                </Panel>
              </>
            ) : (
              <Empty title="No answers to report yet">A pilot’s answers are never reported.</Empty>
            )
          }
        </Loaded>
        <Panel title="Design">
          <DesignFacts study={study} />
        </Panel>
      </Page>
    </div>
  );
}
