import { api, ok } from "@/api/client";

/** The options of a call about one melody of a corpus. */
export const atMelody = (id: string, melody_id: string) => ({
  params: { path: { id, melody_id } },
});

export const fetchMelody = (corpusId: string, id: string) =>
  ok(api.GET("/api/corpora/{id}/melodies/{melody_id}", atMelody(corpusId, id)));
