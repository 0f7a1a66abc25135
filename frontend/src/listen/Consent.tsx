import { Clock, Headphones, ListMusic } from "lucide-preact";
import type { Schema } from "@/api/client";
import { Button } from "@/ui/Button";
import { count } from "@/ui/format";
import { ErrorNotice } from "@/ui/Notice";
import { useAction } from "@/ui/useAction";
import { Heading } from "./Heading";

export function Consent(props: { study: Schema<"Invitation">; onAgree: () => Promise<void> }) {
  const { study } = props;
  const agree = useAction(props.onAgree);
  return (
    <>
      <Heading above="A listening study" title={study.name} />
      <ul class="about">
        <li>
          <ListMusic aria-hidden />
          {count(study.trials, "question")}
        </li>
        <li>
          <Clock aria-hidden />
          About {count(study.minutes, "minute")}
        </li>
        <li>
          <Headphones aria-hidden />
          Best with headphones
        </li>
      </ul>
      <p class="consent">{study.consent}</p>
      <ErrorNotice error={agree.error} />
      <Button kind="primary" size="large" busy={agree.busy} onClick={() => agree.run()}>
        I agree to take part
      </Button>
    </>
  );
}
