import { lazy } from "preact-iso";

/** Every page, by its address. The first that matches is shown, and its code is loaded then. */
export const PAGES = {
  "/": lazy(async () => (await import("./compose/ComposePage")).ComposePage),
  "/melodies": lazy(async () => (await import("./melodies/HistoryPage")).HistoryPage),
  "/melodies/:id": lazy(async () => (await import("./melodies/MelodyPage")).MelodyPage),
  "/corpora": lazy(async () => (await import("./corpora/CorporaPage")).CorporaPage),
  "/corpora/:id": lazy(async () => (await import("./corpora/CorpusPage")).CorpusPage),
  "/corpora/:corpusId/melodies/:id": lazy(
    async () => (await import("./corpora/CorpusMelodyPage")).CorpusMelodyPage,
  ),
  "/models": lazy(async () => (await import("./models/ModelsPage")).ModelsPage),
  "/models/new": lazy(async () => (await import("./models/NewModelPage")).NewModelPage),
  "/models/:id": lazy(async () => (await import("./models/ModelPage")).ModelPage),
  "/analyse": lazy(async () => (await import("./analyse/AnalysePage")).AnalysePage),
  "/evaluations": lazy(async () => (await import("./evaluations/EvaluationsPage")).EvaluationsPage),
  "/evaluations/new": lazy(
    async () => (await import("./evaluations/NewEvaluationPage")).NewEvaluationPage,
  ),
  "/evaluations/:id": lazy(
    async () => (await import("./evaluations/EvaluationPage")).EvaluationPage,
  ),
  "/studies": lazy(async () => (await import("./studies/StudiesPage")).StudiesPage),
  "/studies/new": lazy(async () => (await import("./studies/NewStudyPage")).NewStudyPage),
  "/studies/:id": lazy(async () => (await import("./studies/StudyPage")).StudyPage),
  "/studies/:id/report": lazy(async () => (await import("./studies/ReportPage")).ReportPage),
  "/studies/:id/projector": lazy(
    async () => (await import("./studies/ProjectorPage")).ProjectorPage,
  ),
  "/credits": lazy(async () => (await import("./shell/CreditsPage")).CreditsPage),
};
