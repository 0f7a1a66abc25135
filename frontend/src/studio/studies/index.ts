export { NewStudyPage } from "./NewStudyPage";
export { ProjectorPage } from "./ProjectorPage";
export { ReportPage } from "./ReportPage";
export { StartStudyButton } from "./StartStudyButton";
export { StudiesPage } from "./StudiesPage";
export { StudyPage } from "./StudyPage";
