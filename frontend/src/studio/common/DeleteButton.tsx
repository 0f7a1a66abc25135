import { Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";

interface Props {
  name: string;
  onDelete: () => unknown;
  /** What goes with it, and what stays. */
  children: ComponentChildren;
}

export function DeleteButton({ name, onDelete, children }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button kind="quiet" icon={Trash2} label={`Delete ${name}`} onClick={() => setAsking(true)} />
      {asking && (
        <Dialog
          title={`Delete “${name}”?`}
          confirm="Delete"
          danger
          onConfirm={onDelete}
          onClose={() => setAsking(false)}
        >
          <p>{children} This cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}
