import { effect } from "@preact/signals";
import { api, ok, signedIn } from "@/api/client";
import { Button } from "@/ui/Button";
import { ErrorNotice } from "@/ui/Notice";
import { useAction } from "@/ui/useAction";
import { remembered } from "../common/remembered";
import { stop } from "../playback/jukebox";

const theme = remembered("theme", "system");
effect(() => document.documentElement.setAttribute("data-theme", theme.value));

export function Footer() {
  const signOut = useAction(async () => {
    await ok(api.DELETE("/api/session"));
    stop();
    signedIn.value = false;
  });
  return (
    <footer class="row small">
      <a href="/docs">API</a>
      <a href="/credits">Credits</a>
      <select
        aria-label="Theme"
        value={theme.value}
        onChange={(event) => {
          theme.value = event.currentTarget.value;
        }}
      >
        <option value="system">System theme</option>
        <option value="light">Light</option>
        <option value="dark">Dark</option>
      </select>
      <Button kind="quiet" size="small" onClick={() => signOut.run()}>
        Sign out
      </Button>
      <ErrorNotice error={signOut.error} />
    </footer>
  );
}
