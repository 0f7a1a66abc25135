import { Play, Square } from "lucide-preact";
import { unlock } from "@/audio";
import { Button } from "@/ui/Button";
import { failure, isActive, start, stop, type Track } from "./jukebox";
import "./PlayButton.css";

interface Props {
  id: string;
  title: string;
  /** The melody, or a way to fetch it when it is wanted. */
  melody: Melody | (() => Promise<Melody>);
  prominent?: boolean;
}
type Melody = Omit<Track, "id" | "title">;

/** Plays a melody, or stops it. */
export function PlayButton({ id, title, melody, prominent }: Props) {
  const active = isActive(id);
  async function toggle() {
    if (active) return stop();
    unlock();
    try {
      start({ ...(typeof melody === "function" ? await melody() : melody), id, title });
    } catch (error) {
      failure.value = error as Error;
    }
  }
  return (
    <span class="play">
      <Button
        kind={prominent ? "primary" : "plain"}
        size={prominent ? undefined : "small"}
        icon={active ? Square : Play}
        label={`${active ? "Stop" : "Play"} ${title}`}
        onClick={toggle}
      />
    </span>
  );
}
