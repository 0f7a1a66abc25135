/** A duration in quarter notes as a fraction of a whole note: "3/8" for a dotted quarter. */
export function durationName(quarters: number): string {
  for (let unit = 1; unit <= 192; unit += 1) {
    const units = (quarters / 4) * unit;
    if (Math.abs(units - Math.round(units)) < 1e-4) return `${Math.round(units)}/${unit}`;
  }
  return (quarters / 4).toPrecision(2);
}
