import { signal } from "@preact/signals";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

export const api = createClient<paths>();

/** False from the first reply that says so, until the user signs in. */
export const signedIn = signal(true);

export const UNREACHABLE = "The server could not be reached. Is Cantilena still running?";

/** The error to show for a refusal: the API explains each in a problem document. */
export function refusal(status: number, problem: unknown): Error {
  if (status === 401) signedIn.value = false;
  const detail = (problem as Partial<Schema<"ProblemDetails">> | null)?.detail;
  const message = detail ?? `the server replied with status ${status}`;
  return new Error(
    message.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1)),
  );
}

/** The body of a reply, or an error in the server's words. */
export async function ok<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>) {
  const { data, error, response } = await call.catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw refusal(response.status, error);
  return data as T;
}

/** The options of a call to a route with an `{id}`. */
export const at = (id: string) => ({ params: { path: { id } } });
