import { LocationProvider, Route, Router } from "preact-iso";
import { signedIn } from "@/api/client";
import { PAGES } from "./pages";
import { NotFound } from "./shell/NotFound";
import { Shell } from "./shell/Shell";
import { SignIn } from "./shell/SignIn";

/** Every address but the server's own: the API, its documentation and the listener's page. */
const STUDIO = /^(?!\/(api|docs|listen)\b)/;

/** A new page starts a keyboard or a screen reader at its top, as loading it would. */
const focusPage = () => document.querySelector("main")?.focus({ preventScroll: true });

export function App() {
  if (!signedIn.value) return <SignIn />;
  return (
    <LocationProvider scope={STUDIO}>
      <Shell>
        <Router onRouteChange={focusPage}>
          {Object.entries(PAGES).map(([path, page]) => (
            <Route path={path} component={page} />
          ))}
          <Route default component={NotFound} />
        </Router>
      </Shell>
    </LocationProvider>
  );
}
