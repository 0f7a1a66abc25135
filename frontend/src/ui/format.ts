const LOCALE = "en-GB";

export const number = (value: number, digits = 0) =>
  value.toLocaleString(LOCALE, { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** A fraction as a percentage. */
export const percent = (fraction: number, digits = 0) => `${number(fraction * 100, digits)}%`;

/** "1 bar", "1,200 melodies". */
export const count = (amount: number, one: string, many = `${one}s`) =>
  `${number(amount)} ${amount === 1 ? one : many}`;

export const date = (iso: string) =>
  new Date(iso).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

/** "split-implicit" and "max_depth" as "Split implicit" and "Max depth". */
export const words = (name: string) =>
  name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]/g, " ");

/** "a, b and c". */
export const list = (items: string[]) => new Intl.ListFormat(LOCALE).format(items);

export const bytes = (size: number) =>
  size < 1e6 ? `${number(Math.ceil(size / 1e3))} kB` : `${number(size / 1e6, 1)} MB`;

/** Short facts on one line. Those that are missing are left out. */
export const dotted = (...facts: unknown[]) => facts.filter(Boolean).join(" · ");
