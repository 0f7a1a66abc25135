import { useState } from "preact/hooks";

/** Work that the user starts, with whether it is under way and how it last failed. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => unknown) {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  async function run(...args: Args) {
    setState({ busy: true });
    try {
      await work(...args);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
  }
  /** For a form whose work takes no arguments. */
  function onSubmit(event: Event) {
    event.preventDefault();
    event.stopPropagation(); // a dialog's form may lie within another
    if (!state.busy) (run as () => unknown)();
  }
  return { ...state, run, onSubmit };
}
