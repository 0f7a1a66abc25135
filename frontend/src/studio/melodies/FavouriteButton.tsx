import { Star } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, at, ok } from "@/api/client";
import { Button } from "@/ui/Button";
import { ErrorNotice } from "@/ui/Notice";
import { useAction } from "@/ui/useAction";
import type { Generation } from "./composing";
import "./FavouriteButton.css";

export function FavouriteButton({ melody, size }: { melody: Generation; size?: "small" }) {
  const [changed, setChanged] = useState<Generation>();
  const { favourite } = changed?.id === melody.id ? changed : melody;
  const toggle = useAction(async () => {
    const body = { favourite: !favourite };
    setChanged(await ok(api.PATCH("/api/generations/{id}", { ...at(melody.id), body })));
  });
  return (
    <span class="favourite">
      <Button
        kind="quiet"
        size={size}
        icon={Star}
        label="Favourite"
        aria-pressed={favourite}
        onClick={() => toggle.run()}
      />
      <ErrorNotice error={toggle.error} />
    </span>
  );
}
