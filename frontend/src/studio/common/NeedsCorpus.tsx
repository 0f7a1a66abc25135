import type { ComponentChildren } from "preact";
import type { Schema } from "@/api/client";
import { LinkButton } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { isActive } from "./JobProgress";
import { useCorpora } from "./lists";

/** Its children, given the corpora that have melodies or soon will; or else the way to one. */
export function NeedsCorpus(props: {
  children: (corpora: Schema<"CorpusView">[]) => ComponentChildren;
}) {
  return (
    <Loaded load={useCorpora()}>
      {(corpora) => {
        const usable = corpora.filter((corpus) => corpus.melodies > 0 || isActive(corpus.job));
        if (usable.length > 0) return props.children(usable);
        return (
          <Empty
            title="First, some music"
            action={<LinkButton href="/corpora">Add music</LinkButton>}
          >
            This needs a corpus, and there is none yet.
          </Empty>
        );
      }}
    </Loaded>
  );
}
