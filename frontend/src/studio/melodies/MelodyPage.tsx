import { ScanSearch } from "lucide-preact";
import { useLocation, useRoute } from "preact-iso";
import { api, at, ok } from "@/api/client";
import { LinkButton } from "@/ui/Button";
import { dotted } from "@/ui/format";
import { Page } from "@/ui/Page";
import { useLoad } from "@/ui/useLoad";
import { DeleteButton } from "../common/DeleteButton";
import { RenameButton } from "../common/RenameButton";
import { Resource } from "../common/Resource";
import { DownloadMenu } from "../music/DownloadMenu";
import { describe } from "../music/describe";
import { fetchGeneration } from "./composing";
import { Recipe } from "./Recipe";
import { Reworking } from "./Reworking";

const PARENT = { title: "History", href: "/melodies" };

export function MelodyPage() {
  const { id = "" } = useRoute().params;
  const { route } = useLocation();
  const load = useLoad(() => fetchGeneration(id), [id]);

  async function rename(name: string) {
    await ok(api.PATCH("/api/generations/{id}", { ...at(id), body: { name } }));
    load.reload();
  }
  async function remove() {
    await ok(api.DELETE("/api/generations/{id}", at(id)));
    route(PARENT.href, true);
  }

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
              <RenameButton name={melody.title} onRename={rename} />
              <DeleteButton name={melody.title} onDelete={remove}>
                Only this melody goes. Any that were reworked from it stay.
              </DeleteButton>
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
