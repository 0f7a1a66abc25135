import type { Schema } from "@/api/client";
import type { Column } from "@/ui/Table";

/** The columns of a table of the files that gave no melody. */
export const PROBLEM_COLUMNS: Column<Schema<"Problem">>[] = [
  { title: "File", cell: ({ source }) => <span class="path">{source}</span> },
  { title: "Why it was not read", cell: ({ message }) => message },
];
