// A whole run that is made in one call, such as a profile. It has a worker to itself, so it can be stopped by force.

import { signal } from "@preact/signals";
import { Crash, MachineWorker, messageOf } from "./client";

export type JobState<Result> =
  { phase: "idle" | "running" } | { phase: "done"; result: Result } | { phase: "failed"; message: string };

export class Job<Result> {
  readonly state = signal<JobState<Result>>({ phase: "idle" });
  private worker: MachineWorker | undefined;

  async start(work: (worker: MachineWorker) => Promise<Result>) {
    this.stop();
    const worker = (this.worker = new MachineWorker());
    this.state.value = { phase: "running" };
    let outcome: JobState<Result>;
    try {
      outcome = { phase: "done", result: await work(worker) };
    } catch (error) {
      const message = error instanceof Crash ? `The machine crashed (${error.message}).` : messageOf(error);
      outcome = { phase: "failed", message };
    }
    worker.end("it has finished");
    if (this.worker === worker) this.state.value = outcome;
  }

  /** Also forgets any result. */
  stop() {
    this.worker?.end("it was stopped");
    this.worker = undefined;
    this.state.value = { phase: "idle" };
  }
}
