import { FileMusic, FolderOpen } from "lucide-preact";
import type { ComponentChildren, TargetedEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "@/ui/Button";
import { list } from "@/ui/format";
import { ErrorNotice } from "@/ui/Notice";
import { useAction } from "@/ui/useAction";
import { chosenFiles, droppedFiles, musicAmong } from "./dropped";
import { useCatalogue } from "./lists";
import "./DropZone.css";

interface Props {
  title: string;
  onFiles: (files: File[]) => unknown;
  /** Other ways to give music, beside the two buttons. */
  children?: ComponentChildren;
}

/** A place to drop files, folders and zips, with buttons that do the same. */
export function DropZone({ title, onFiles, children }: Props) {
  const [over, setOver] = useState(false);
  const formats = useCatalogue().data?.readers.map((reader) => reader.title);
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);

  const take = useAction(async (found: File[] | Promise<File[]>) =>
    onFiles(await musicAmong(await found)),
  );
  function onChange({ currentTarget: input }: TargetedEvent<HTMLInputElement>) {
    take.run(chosenFiles(input));
    input.value = "";
  }
  function onDragOver(event: DragEvent) {
    event.preventDefault();
    setOver(true);
  }
  function onDrop(event: DragEvent) {
    event.preventDefault();
    setOver(false);
    if (event.dataTransfer) take.run(droppedFiles(event.dataTransfer));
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
      <p class="muted small">{formats && `Files, folders or zips of ${list(formats)}.`}</p>
      <div class="row">
        <Button icon={FileMusic} busy={take.busy} onClick={() => files.current?.click()}>
          Choose files
        </Button>
        <Button icon={FolderOpen} onClick={() => folder.current?.click()}>
          Choose a folder
        </Button>
        {children}
      </div>
      <ErrorNotice error={take.error} />
      <input ref={files} type="file" hidden multiple onChange={onChange} />
      <input ref={folder} type="file" hidden {...{ webkitdirectory: true }} onChange={onChange} />
    </fieldset>
  );
}
