/** The colour of the nth series, in either theme. */
export const series = (index: number) => `var(--series-${(index % 8) + 1})`;
