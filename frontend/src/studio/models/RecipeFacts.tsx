import type { ComponentChildren } from "preact";
import type { Schema } from "@/api/client";
import { Facts } from "@/ui/Facts";
import { useAlgorithmTitle } from "../common/lists";
import { parameterName, parameterText } from "./ParameterField";

interface Props {
  recipe: Schema<"Recipe">;
  more?: Record<string, ComponentChildren>;
}

/** An algorithm with every one of its parameters. */
export function RecipeFacts({ recipe: { algorithm, parameters }, more }: Props) {
  const named = Object.entries(parameters).map(([name, value]) => [
    parameterName(name),
    parameterText(value),
  ]);
  return (
    <Facts
      facts={{ Algorithm: useAlgorithmTitle()(algorithm), ...Object.fromEntries(named), ...more }}
    />
  );
}
