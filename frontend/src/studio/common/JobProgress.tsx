import { api, at, ok, type Schema } from "@/api/client";
import { Button } from "@/ui/Button";
import { percent } from "@/ui/format";
import { Badge, ErrorNotice, Notice } from "@/ui/Notice";
import { Progress } from "@/ui/Progress";
import { useAction } from "@/ui/useAction";

type Job = Schema<"JobView">;

export const isActive = (job?: Job | null) => job?.status === "queued" || job?.status === "running";

/** A job under way, which can be cancelled, or why it did not finish. Its owner polls it. */
export function JobProgress({ job, doing }: { job?: Job | null; doing: string }) {
  const cancel = useAction((id: string) => ok(api.POST("/api/jobs/{id}/cancel", at(id))));
  if (!job || job.status === "succeeded") return null;
  if (job.status === "failed")
    return (
      <Notice tone="danger">
        {doing} failed: {job.error}
      </Notice>
    );
  if (job.status === "cancelled") return <Notice tone="warning">{doing} was cancelled.</Notice>;
  const running = job.status === "running";
  return (
    <div class="stack tight">
      <div class="row spread">
        <span>
          {running ? `${doing}… ${percent(job.progress)}` : `${doing} is waiting its turn…`}
        </span>
        <Button size="small" busy={cancel.busy} onClick={() => cancel.run(job.id)}>
          Cancel
        </Button>
      </div>
      <Progress label={doing} value={running ? job.progress : undefined} />
      <ErrorNotice error={cancel.error} />
    </div>
  );
}

/** The same in a word, for lists. */
export function JobBadge({ job }: { job?: Job | null }) {
  switch (job?.status) {
    case "queued":
      return <Badge>Waiting</Badge>;
    case "running":
      return <Badge tone="info">Working: {percent(job.progress)}</Badge>;
    case "failed":
      return <Badge tone="danger">Failed</Badge>;
    case "cancelled":
      return <Badge tone="warning">Cancelled</Badge>;
    default:
      return null;
  }
}
