import { useState } from "preact/hooks";
import { Dialog } from "@/ui/Dialog";
import { AbcEditor, parseAbc } from "../music/AbcEditor";
import { draft, edit } from "./draft";

export function OpeningDialog({ onClose }: { onClose: () => void }) {
  const [abc, setAbc] = useState(draft.value.opening ?? "");
  const opening = abc.trim() || undefined;
  async function keep() {
    if (opening) await parseAbc(opening);
    edit({ opening });
  }
  return (
    <Dialog
      title="Begin with your own notes"
      confirm={opening ? "Use this opening" : "Use no opening"}
      wide
      onConfirm={keep}
      onClose={onClose}
    >
      <AbcEditor abc={abc} onChange={setAbc} />
    </Dialog>
  );
}
