import { useState } from "preact/hooks";
import { Button } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { ErrorNotice } from "@/ui/Notice";
import { Heading } from "./Heading";

export function EnterCode({ tried = "", error }: { tried?: string; error?: Error }) {
  const [code, setCode] = useState(tried);
  function go(event: Event) {
    event.preventDefault();
    location.assign(`/listen/${code.replace(/[^a-z0-9]/gi, "")}${location.search}`);
  }
  return (
    <form class="stack" onSubmit={go}>
      <Heading title="Join a listening study">Type the code that your host gave you.</Heading>
      <ErrorNotice error={error} />
      <Field label="Code">
        <input
          class="code"
          value={code}
          onInput={(event) => setCode(event.currentTarget.value)}
          required
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
        />
      </Field>
      <Button type="submit" kind="primary" size="large">
        Join
      </Button>
    </form>
  );
}
