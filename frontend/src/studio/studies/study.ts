import { api, at, ok, type Schema } from "@/api/client";
import { number, percent } from "@/ui/format";
import { useLoad } from "@/ui/useLoad";
import { isActive } from "../common/JobProgress";

export type Study = Schema<"StudyView">;
export type Results = Schema<"StudyResults">;

export const STUDIES = { title: "Listening tests", href: "/studies" };

export const KINDS = {
  pair: ["Pairs", "Two melodies: which one is real?"],
  single: ["Single melodies", "One melody: real, or the model’s?"],
  rating: ["Ratings", "One melody: very good, good, not very good or bad?"],
} as const;

export const EXCLUSIONS = {
  known_tunes: "Trials where the listener knew a tune",
  unfinished: "Listeners who did not finish",
  failed_sound_check: "Listeners who failed the sound check twice",
  same_answer: "Listeners who always gave the same answer",
} as const;

export const isLive = (study: Study) => study.status === "pilot" || study.status === "open";

export const span = (range?: Schema<"Interval"> | null) =>
  range ? `${number(range.low * 100)}–${percent(range.high)}` : "–";

export const share = (fraction: number | null) => (fraction === null ? "–" : percent(fraction));

/** What a study's accuracy is a share of. */
export const measureOf = ({ design }: Study) =>
  design.kind === "rating" ? "Real rated higher" : "Right answers";

/** A study, kept up to date while it is being prepared or is taking answers. */
export function useStudy(id: string) {
  return useLoad(() => ok(api.GET("/api/studies/{id}", at(id))), [id], {
    pollWhile: (study) => isActive(study.job) || isLive(study),
    pollMs: 1000,
  });
}

/** Its results, likewise. */
export function useResults(study: Study, pilot = study.status === "pilot") {
  const params = { path: { id: study.id }, query: { pilot } };
  return useLoad(
    () => ok(api.GET("/api/studies/{id}/results", { params })),
    [study.id, study.status, study.design, pilot],
    { pollWhile: () => isLive(study), pollMs: 3000 },
  );
}

export function usePairs({ id }: Study) {
  const params = { path: { id }, query: { limit: 1000 } };
  return useLoad(() => ok(api.GET("/api/studies/{id}/pairs", { params })), [id]);
}
