import "@/styles/index.css";
import { render } from "preact";
import { App } from "./App";

// A file that misses its drop zone would be opened in place of the studio.
for (const kind of ["dragover", "drop"] as const) {
  addEventListener(
    kind,
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}

render(<App />, document.body);
