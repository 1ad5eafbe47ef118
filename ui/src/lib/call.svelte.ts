// Calls to Rust as a screen sees them.
import type { Problem } from "../bindings/Problem";
import { asProblem } from "./ipc";

/** Something that the operator asked for: one at a time, and its error is kept to be shown. */
export class Call {
  busy = $state(false);
  problem = $state.raw<Problem | null>(null);

  async run(work: () => Promise<unknown>) {
    if (this.busy) return;
    this.busy = true;
    this.problem = null;
    try {
      await work();
    } catch (error) {
      this.problem = asProblem(error);
    } finally {
      this.busy = false;
    }
  }
}

/** A read that can be asked for at any rate: those asked for while it runs become one more run. */
export class Reload {
  problem = $state.raw<Problem | null>(null);
  #read: () => Promise<void>;
  #running: Promise<void> | null = null;
  #next: Promise<void> | null = null;

  constructor(read: () => Promise<void>) {
    this.#read = read;
  }

  /** Resolves once a read that began after this call has ended. */
  request(): Promise<void> {
    if (!this.#running) return (this.#running = this.#run());
    return (this.#next ??= this.#running.then(() => {
      this.#next = null;
      return (this.#running = this.#run());
    }));
  }

  async #run() {
    this.problem = await this.#read().then(() => null, asProblem);
    if (!this.#next) this.#running = null;
  }
}
