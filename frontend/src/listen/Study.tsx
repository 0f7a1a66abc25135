import { useState } from "preact/hooks";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { useLoad } from "@/ui/useLoad";
import { Checks } from "./Checks";
import { Consent } from "./Consent";
import { offline } from "./connection";
import { Debrief } from "./Debrief";
import { EnterCode } from "./EnterCode";
import { Heading } from "./Heading";
import { Run } from "./run";
import { Trial } from "./Trial";

const SETTLED_CROWD = 30;

export function Study({ code }: { code: string }) {
  const found = useLoad(() => Run.find(code), [code]);
  return (
    <>
      <div class="connection">
        {offline.value && (
          <Notice tone="warning">
            No connection. Nothing is lost: we will carry on as soon as it is back.
          </Notice>
        )}
      </div>
      {found.error ? (
        <EnterCode tried={code} error={found.error} />
      ) : (
        <Loaded load={found}>{(run) => <Steps run={run} />}</Loaded>
      )}
    </>
  );
}

function Steps({ run }: { run: Run }) {
  const [leaving, setLeaving] = useState<"asked" | "done">();
  const current = useLoad(() => run.step(), [], {
    // The first to finish have no crowd yet, so theirs fills in as they watch.
    pollWhile: (step) => step.name === "debrief" && step.debrief.crowd_listeners < SETTLED_CROWD,
    pollMs: 10_000,
  });
  const next = current.reload;

  if (leaving && !run.joined) {
    return (
      <Heading title="You have withdrawn">
        Your answers, and everything else about your run, have been deleted.
      </Heading>
    );
  }
  return (
    <>
      {run.study.status === "pilot" && (
        <Notice>This is a pilot run. Its answers are kept apart from the study’s.</Notice>
      )}
      <Loaded load={current}>
        {(step) => {
          switch (step.name) {
            case "consent":
              return <Consent study={run.study} onAgree={() => run.join().then(next)} />;
            case "checks":
              return <Checks onDone={(profile) => run.describe(profile).then(next)} />;
            case "trial":
              return (
                <Trial
                  key={step.trial.id}
                  study={run.study}
                  trial={step.trial}
                  onAnswer={(reply) => {
                    run.answer(step.trial.id, reply);
                    next();
                  }}
                />
              );
            case "debrief":
              return <Debrief study={run.study} debrief={step.debrief} />;
            default:
              return (
                <Heading title="This study has closed">
                  It is taking no more answers. Thank you for your interest.
                </Heading>
              );
          }
        }}
      </Loaded>
      {run.joined && (
        <footer class="row">
          {current.data?.name === "debrief" && !run.participant && (
            <Button kind="quiet" size="small" onClick={() => run.forget() && next()}>
              Hand over to someone else
            </Button>
          )}
          <Button kind="quiet" size="small" onClick={() => setLeaving("asked")}>
            Withdraw and delete my data
          </Button>
        </footer>
      )}
      {leaving === "asked" && (
        <Dialog
          title="Withdraw from the study?"
          confirm="Delete my data"
          danger
          onConfirm={() => run.withdraw().then(() => setLeaving("done"))}
          onClose={() => setLeaving(run.joined ? undefined : "done")}
        >
          <p>All your answers will be deleted. This cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}
