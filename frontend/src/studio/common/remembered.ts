import { effect, signal } from "@preact/signals";

/** A signal whose value this browser keeps between visits. */
export function remembered<T>(name: string, initial: T) {
  const key = `cantilena.${name}`;
  const value = signal<T>(JSON.parse(localStorage.getItem(key) ?? "null") ?? initial);
  effect(() => localStorage.setItem(key, JSON.stringify(value.value)));
  return value;
}
