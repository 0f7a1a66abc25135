import { renderAbc, type TuneObject } from "abcjs";
import Svg from "abcjs/src/write/svg";

// abcjs adds a style element for dragging notes, which the content security policy forbids.
Svg.prototype.insertStyles = () => {};

export interface Notation {
  abc: string;
  /** For each note, the ranges of characters in `abc` that draw it: several where it is tied. */
  spans: number[][][];
  /** Whether the first bar is a pickup, which takes no number. */
  pickup: boolean;
}

/** One note head on the page, with its share of the stave in pixels. */
export interface Head {
  note: number;
  element: SVGElement;
  line: number;
  left: number;
  right: number;
  top: number;
  height: number;
}

const SPACING = "%%staffsep 56\n";
const NUMBERED_BARS = "%%measurenb 0\n%%measurefont Inter 7\n";

/** Draw the notation into `sheet`, and say where each note went. */
export function engrave(
  sheet: HTMLElement,
  { abc, spans, pickup }: Notation,
  width: number,
): Head[] {
  const scale = width < 520 ? 0.85 : 1.1;
  const layout = SPACING + (abc.includes("M:none") ? "" : NUMBERED_BARS);
  const [tune] = renderAbc(sheet, layout + abc, {
    staffwidth: width / scale - 2,
    responsive: "resize",
    wrap: { minSpacing: 1.5, maxSpacing: 2.6, preferredMeasuresPerLine: 0 },
    add_classes: true,
    ariaLabel: "",
    selectTypes: [],
    foregroundColor: "currentColor",
    paddingleft: 1,
    paddingright: 1,
    paddingtop: 0,
    paddingbottom: 12,
  });
  for (const number of pickup ? sheet.querySelectorAll(".abcjs-bar-number tspan") : []) {
    number.textContent = `${Number(number.textContent) - 1}`;
  }
  const noteAt = new Map(
    spans.flatMap((heads, note) => heads.map(([, end = 0]) => [layout.length + end - 1, note])),
  );
  const origin = sheet.getBoundingClientRect();
  const staves = sheet.querySelectorAll(".abcjs-staff");

  return (tune?.lines ?? []).flatMap((line, index) => {
    const stave = staves[index]?.getBoundingClientRect();
    if (!stave) return [];
    const drawn = drawnNotes(line, noteAt);
    const lefts = drawn.map(({ element }) => element.getBoundingClientRect().left - 6);
    return drawn.map((head, place) => ({
      ...head,
      line: index,
      left: (lefts[place] ?? 0) - origin.left,
      right: (lefts[place + 1] ?? stave.right) - origin.left,
      top: stave.top - origin.top - stave.height / 2,
      height: stave.height * 2,
    }));
  });
}

interface Drawn {
  startChar?: number;
  endChar?: number;
  abselem?: { elemset: SVGElement[] };
}

function drawnNotes(line: TuneObject["lines"][number], noteAt: Map<number, number>) {
  const items = (line.staff?.[0]?.voices?.[0] ?? []) as Drawn[];
  return items.flatMap(({ startChar = 0, endChar = 0, abselem }) => {
    const element = abselem?.elemset[0];
    for (let character = startChar; element && character < endChar; character += 1) {
      const note = noteAt.get(character);
      if (note !== undefined) return [{ note, element }];
    }
    return [];
  });
}

/** The head that a point on the sheet is nearest to, keeping to the nearest line. */
export function headAt(heads: Head[], x: number, y: number): Head | undefined {
  const distance = (head: Head) =>
    1000 * Math.abs(head.top + head.height / 2 - y) + Math.max(head.left - x, x - head.right, 0);
  return heads.reduce(
    (best, head) => (best && distance(best) <= distance(head) ? best : head),
    heads[0],
  );
}
