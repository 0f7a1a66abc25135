import type { ComponentChildren } from "preact";
import { Button } from "./Button";
import { Notice } from "./Notice";
import { Progress } from "./Progress";
import type { Load } from "./useLoad";
import "./Loaded.css";

/** Its children once the data has come; until then, that it is loading or why it failed. */
export function Loaded<T>(props: { load: Load<T>; children: (data: T) => ComponentChildren }) {
  const { data, error, reload } = props.load;
  if (error) {
    return (
      <Notice tone="danger">
        <div class="row spread">
          {error.message}
          <Button size="small" onClick={reload}>
            Try again
          </Button>
        </div>
      </Notice>
    );
  }
  if (data !== undefined) return <>{props.children(data)}</>;
  return (
    <div class="loading">
      <Progress label="Loading" />
    </div>
  );
}
