// Calling a worker as if it were a set of functions, and surviving its death.

import type { Answer, Calls, Question } from "./worker";

/** The machine has declined to do something, and the message says why. Nothing has changed. */
export class Refusal extends Error {}

/** The worker is gone, and with it whatever machine it held. */
export class Crash extends Error {}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** A worker that starts at the first call, and starts afresh at the first call after a crash. */
export class MachineWorker {
  private worker: Worker | undefined;
  private waiting = new Map<number, { resolve: (value: unknown) => void; reject: (error: Error) => void }>();
  private lastId = 0;

  call<Name extends keyof Calls>(name: Name, ...parameters: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>> {
    const question: Question = { id: ++this.lastId, name, parameters };
    return new Promise((resolve, reject) => {
      this.worker ??= this.start();
      this.waiting.set(question.id, { resolve: resolve as (value: unknown) => void, reject });
      this.worker.postMessage(question);
    });
  }

  /** Ends the worker, whatever it is doing. Calls that are under way fail with this reason. */
  end(reason: string) {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.waiting.values()) reject(new Crash(reason));
    this.waiting.clear();
  }

  private start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.end(event.message || "it could not be loaded");
    });
    worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => {
      if ("crash" in data) return this.end(data.crash);
      const caller = this.waiting.get(data.id);
      this.waiting.delete(data.id);
      if ("refusal" in data) caller?.reject(new Refusal(data.refusal));
      else caller?.resolve(data.value);
    });
    return worker;
  }
}
