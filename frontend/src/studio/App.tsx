import { LocationProvider, Route, Router } from "preact-iso";
import { NotFound } from "./shell/NotFound";
import { Shell } from "./shell/Shell";

export function App() {
  return (
    // The API's documentation and the listener's page are not the router's.
    <LocationProvider scope={/^(?!\/(api|docs|listen)\b)/}>
      <Shell>
        <Router>
          <Route path="/404" component={NotFound} />
          <Route default component={NotFound} />
        </Router>
      </Shell>
    </LocationProvider>
  );
}
