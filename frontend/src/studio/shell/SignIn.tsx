import { useState } from "preact/hooks";
import { api, ok, signedIn } from "@/api/client";
import { Button } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { Logo } from "@/ui/Logo";
import { ErrorNotice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { useAction } from "@/ui/useAction";
import "./SignIn.css";

export function SignIn() {
  const [token, setToken] = useState("");
  const signIn = useAction(async () => {
    await ok(api.POST("/api/session", { body: { token } }));
    signedIn.value = true;
  });
  return (
    <main class="sign-in">
      <Logo />
      <Panel>
        <Page
          title="Sign in"
          lead="Open the link that the server printed when it started, or enter its token."
        >
          <form class="stack" onSubmit={signIn.onSubmit}>
            <Field
              label="Access token"
              hint={
                <>
                  <code>cantilena token</code> prints it.
                </>
              }
            >
              <input
                type="password"
                autocomplete="current-password"
                required
                value={token}
                onInput={(event) => setToken(event.currentTarget.value)}
              />
            </Field>
            <ErrorNotice error={signIn.error} />
            <Button type="submit" kind="primary" busy={signIn.busy}>
              Sign in
            </Button>
          </form>
        </Page>
      </Panel>
      <p>
        Here for a listening test? <a href="/listen">Enter its code.</a>
      </p>
    </main>
  );
}
