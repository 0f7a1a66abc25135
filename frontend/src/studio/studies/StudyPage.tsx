import { useLocation, useRoute } from "preact-iso";
import { api, at, ok } from "@/api/client";
import { count } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Consequences } from "../common/Consequences";
import { DeleteButton } from "../common/DeleteButton";
import { JobProgress } from "../common/JobProgress";
import { RenameButton } from "../common/RenameButton";
import { Resource } from "../common/Resource";
import { Tabs } from "../common/Tabs";
import { StatusBadge } from "./badges";
import { DesignTab } from "./DesignTab";
import { ExportTab } from "./ExportTab";
import { Hosting } from "./Hosting";
import { ResultsTab } from "./ResultsTab";
import { StimuliTab } from "./StimuliTab";
import { KINDS, STUDIES, type Study, useStudy } from "./study";
import "./studies.css";

export function StudyPage() {
  const study = useStudy(useRoute().params.id ?? "");
  return (
    <Resource load={study} parent={STUDIES}>
      {(data) => <View study={data} reload={study.reload} />}
    </Resource>
  );
}

function View({ study, reload }: { study: Study; reload: () => void }) {
  const { route } = useLocation();
  const { id, name, design, preparation } = study;
  const rename = (name: string) =>
    ok(api.PATCH("/api/studies/{id}", { ...at(id), body: { name } })).then(reload);
  const remove = () => ok(api.DELETE("/api/studies/{id}", at(id))).then(() => route(STUDIES.href));
  return (
    <Page
      title={name}
      parent={STUDIES}
      lead={
        <>
          <StatusBadge study={study} /> {KINDS[design.kind][0]}, {count(design.trials, "trial")} a
          listener · {study.model_names.join(", ")}
        </>
      }
      actions={
        <>
          <RenameButton name={name} onRename={rename} />
          <DeleteButton name={name} onDelete={remove}>
            <Consequences of="studies" id={id} />
          </DeleteButton>
        </>
      }
    >
      {preparation ? (
        <>
          <Hosting study={study} preparation={preparation} reload={reload} />
          <Tabs
            label="About this test"
            tabs={{
              ...(study.status !== "draft" && {
                results: ["Results", <ResultsTab study={study} />],
              }),
              stimuli: ["Stimuli", <StimuliTab study={study} preparation={preparation} />],
              design: ["Design", <DesignTab study={study} reload={reload} />],
              export: ["Export", <ExportTab study={study} />],
            }}
          />
        </>
      ) : (
        <Panel
          title="Drawing the melodies"
          lead="Some real tunes are set aside, the model learns again without them, and it composes a twin for each."
        >
          <JobProgress job={study.job} doing="Preparing" />
        </Panel>
      )}
    </Page>
  );
}
