import { LocationProvider, lazy, Route, Router } from "preact-iso";
import { signedIn } from "@/api/client";
import { PAGES } from "./pages";
import { NotFound } from "./shell/NotFound";
import { Shell } from "./shell/Shell";
import { SignIn } from "./shell/SignIn";

/** Addresses that are the server's own: the API and its documentation, and the listener's page. */
const OURS = /^(?!\/(api|docs|listen)\b)/;

const Projector = lazy(async () => (await import("./studies/ProjectorPage")).ProjectorPage);

export function App() {
  if (!signedIn.value) return <SignIn />;
  return (
    <LocationProvider scope={OURS}>
      <Router>
        <Route path="/studies/:id/projector" component={Projector} />
        <Route default component={Studio} />
      </Router>
    </LocationProvider>
  );
}

function Studio() {
  // A new page starts a keyboard or a screen reader at its top, as a real page load would.
  const focusPage = () => document.querySelector("main")?.focus({ preventScroll: true });
  return (
    <Shell>
      <Router onRouteChange={focusPage}>
        {Object.entries(PAGES).map(([path, page]) => (
          <Route path={path} component={page} />
        ))}
        <Route default component={NotFound} />
      </Router>
    </Shell>
  );
}
