import type { Schema } from "@/api/client";
import { words } from "@/ui/format";
import { Badge } from "@/ui/Notice";
import { JobBadge } from "../common/JobProgress";
import type { Study } from "./study";

export function StatusBadge({ study }: { study: Study }) {
  if (!study.preparation) return <JobBadge job={study.job} />;
  const tones = { draft: undefined, pilot: "warning", open: "good", closed: "info" } as const;
  return <Badge tone={tones[study.status]}>{words(study.status)}</Badge>;
}

export function VerdictBadge({ verdict }: Pick<Schema<"Estimate">, "verdict">) {
  const tones = { distinguishable: "info", equivalent: "good", inconclusive: undefined } as const;
  return <Badge tone={tones[verdict]}>{words(verdict)}</Badge>;
}
