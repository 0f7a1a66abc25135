import { useLocation } from "preact-iso";

type Query = Record<string, string | undefined>;

/** State that lives in the address, so that links and the Back button keep it. */
export function useQuery() {
  const { path, query, route } = useLocation();
  function link(changes: Query) {
    const kept = Object.entries({ ...query, ...changes }).filter(([, value]) => value);
    return kept.length ? `${path}?${new URLSearchParams(kept as string[][])}` : path;
  }
  const change = (changes: Query, replace = false) => route(link(changes), replace);
  return { query: query as Query, link, change };
}
