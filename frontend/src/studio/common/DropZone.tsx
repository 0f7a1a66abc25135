import { FileMusic, FolderOpen } from "lucide-preact";
import type { ComponentChildren, TargetedEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "@/ui/Button";
import { chosenFiles, droppedFiles } from "./dropped";
import "./DropZone.css";

interface Props {
  title: string;
  onFiles: (files: File[]) => void;
  children?: ComponentChildren;
}

/** A place to drop files, folders and zips, with buttons that do the same. */
export function DropZone({ title, onFiles, children }: Props) {
  const [over, setOver] = useState(false);
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);

  const take = (taken: File[]) => taken.length > 0 && onFiles(taken);
  function onChange({ currentTarget: input }: TargetedEvent<HTMLInputElement>) {
    take(chosenFiles(input));
    input.value = "";
  }
  function onDragOver(event: DragEvent) {
    event.preventDefault();
    setOver(true);
  }
  async function onDrop(event: DragEvent) {
    event.preventDefault();
    setOver(false);
    if (event.dataTransfer) take(await droppedFiles(event.dataTransfer));
  }

  return (
    <fieldset
      class={over ? "drop-zone over" : "drop-zone"}
      aria-label={title}
      onDragOver={onDragOver}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      <strong>{title}</strong>
      {children && <p class="muted small">{children}</p>}
      <div class="row">
        <Button icon={FileMusic} onClick={() => files.current?.click()}>
          Choose files
        </Button>
        <Button icon={FolderOpen} onClick={() => folder.current?.click()}>
          Choose a folder
        </Button>
      </div>
      <input ref={files} type="file" hidden multiple onChange={onChange} />
      <input ref={folder} type="file" hidden {...{ webkitdirectory: true }} onChange={onChange} />
    </fieldset>
  );
}
