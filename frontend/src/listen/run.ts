import createClient from "openapi-fetch";
import { ok, type Schema } from "@/api/client";
import type { paths } from "@/api/schema";
import { persist } from "./connection";

const api = createClient<paths>({ fetch: persist, credentials: "omit" });

export type Step =
  | { name: "consent" | "checks" | "closed" }
  | { name: "trial"; trial: Schema<"Trial"> }
  | { name: "debrief"; debrief: Schema<"Debrief"> };

/** What this browser remembers of a run, so that a reload loses nothing. */
interface Memory {
  token?: string;
  checked?: boolean;
  unsent?: { id: string; reply: Schema<"Reply"> };
}

const query = new URLSearchParams(location.search);

/** The body of a reply, or an error unless its status is one that leaves nothing to do. */
function settle<T>(reply: { data?: T; response: Response }, harmless: number[] = []) {
  return harmless.includes(reply.response.status) ? undefined : ok(Promise.resolve(reply));
}

/** One listener's way through a study. The server decides which trial comes next. */
export class Run {
  readonly participant = query.get("PROLIFIC_PID") || undefined;
  private readonly key: string;
  private memory: Memory = {};

  static async find(code: string) {
    return new Run(code, await ok(api.GET("/api/listen/{code}", { params: { path: { code } } })));
  }

  private constructor(
    private readonly code: string,
    readonly study: Schema<"Invitation">,
  ) {
    this.key = ["cantilena", code, study.status === "pilot", this.participant].join(":");
    try {
      this.memory = JSON.parse(localStorage.getItem(this.key) ?? "{}");
    } catch {
      // A browser that refuses storage can still take part, though not through a reload.
    }
  }

  get joined() {
    return Boolean(this.memory.token);
  }

  /** Deliver any answer that is waiting, and find out where the listener stands. */
  async step(): Promise<Step> {
    if (!this.joined) return { name: this.study.status === "closed" ? "closed" : "consent" };
    const next = await this.deliver();
    if (next) return { name: "trial", trial: next };
    const asked = await api.GET("/api/listen/{code}/trial", this.request());
    if (asked.response.status === 401) return this.forget().step();
    if (asked.response.status === 409) return { name: "closed" };
    const trial = await settle(asked);
    if (trial && !this.memory.checked && trial.number === 1) return { name: "checks" };
    if (trial) return { name: "trial", trial };
    const debrief = await ok(api.GET("/api/listen/{code}/debrief", this.request()));
    return { name: "debrief", debrief };
  }

  async join() {
    const body = {
      consent: true as const,
      prolific_pid: this.participant,
      prolific_study_id: query.get("STUDY_ID") || undefined,
      prolific_session_id: query.get("SESSION_ID") || undefined,
    };
    this.remember(await ok(api.POST("/api/listen/{code}", { ...this.request(), body })));
  }

  async describe(body: Schema<"Profile">) {
    await ok(api.PUT("/api/listen/{code}/profile", { ...this.request(), body }));
    this.remember({ ...this.memory, checked: true });
  }

  /** Keep an answer, for the next `step` to deliver. */
  answer(id: string, reply: Schema<"Reply">) {
    this.remember({ ...this.memory, unsent: { id, reply } });
  }

  async withdraw() {
    await settle(await api.DELETE("/api/listen/{code}/run", this.request()), [401]);
    this.forget();
  }

  forget() {
    this.remember({});
    return this;
  }

  /** Send the answer that is waiting. Its receipt usually brings the next trial. */
  private async deliver() {
    const { unsent, ...rest } = this.memory;
    if (!unsent) return undefined;
    const sent = await api.PUT("/api/listen/{code}/trials/{trial_id}", {
      ...this.request(),
      params: { path: { code: this.code, trial_id: unsent.id }, query: { with_next: true } },
      body: unsent.reply,
    });
    // These mean that the trial was answered in another tab, or that the run is over.
    const receipt = await settle(sent, [401, 404, 409]);
    this.remember(rest);
    return receipt?.next;
  }

  private request() {
    const headers = this.joined ? { Authorization: `Bearer ${this.memory.token}` } : {};
    return { params: { path: { code: this.code } }, headers };
  }

  private remember(memory: Memory) {
    this.memory = memory;
    try {
      localStorage.setItem(this.key, JSON.stringify(memory));
    } catch {
      // As in the constructor.
    }
  }
}
