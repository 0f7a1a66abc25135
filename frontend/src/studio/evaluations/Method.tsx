import type { Schema } from "@/api/client";
import { Panel } from "@/ui/Panel";
import { RecipeFacts } from "../models/RecipeFacts";

interface Props {
  recipe: Schema<"Recipe">;
  folding: Pick<Schema<"PredictionResult">, "folds" | "group" | "seed">;
}

/** How a cross-validation was done. */
export function Method({ recipe, folding: { folds, group, seed } }: Props) {
  const kept = group === "tune" ? "with the variants and passages of a tune together" : "by file";
  return (
    <Panel title="Method">
      <RecipeFacts recipe={recipe} more={{ Folds: `${folds}, ${kept}`, Seed: seed }} />
    </Panel>
  );
}
