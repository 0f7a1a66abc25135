import { ScanSearch } from "lucide-preact";
import { useRoute } from "preact-iso";
import { LinkButton } from "@/ui/Button";
import { dotted } from "@/ui/format";
import { Page } from "@/ui/Page";
import { useLoad } from "@/ui/useLoad";
import { ManageButtons } from "../common/ManageButtons";
import { Resource } from "../common/Resource";
import { DownloadMenu } from "../music/DownloadMenu";
import { describe } from "../music/describe";
import { fetchGeneration } from "./composing";
import { Recipe } from "./Recipe";
import { Reworking } from "./Reworking";

const PARENT = { title: "History", href: "/melodies" };

export function MelodyPage() {
  const { id = "" } = useRoute().params;
  const load = useLoad(() => fetchGeneration(id), [id]);

  return (
    <Resource load={load} parent={PARENT}>
      {(melody) => (
        <Page
          title={melody.title}
          lead={dotted(melody.model_name, describe(melody))}
          parent={PARENT}
          actions={
            <>
              <LinkButton href={`/analyse?melody=${id}`} icon={ScanSearch}>
                Analyse
              </LinkButton>
              <DownloadMenu melody={melody} />
              <ManageButtons of="generations" item={melody} parent={PARENT} onRenamed={load.reload}>
                Only this melody goes. Any that were reworked from it stay.
              </ManageButtons>
            </>
          }
        >
          <Reworking key={id} melody={melody} />
          <Recipe melody={melody} />
        </Page>
      )}
    </Resource>
  );
}
