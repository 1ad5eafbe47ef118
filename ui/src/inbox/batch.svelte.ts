// One batch, from its summary to its last outcome.
import { SvelteMap } from "svelte/reactivity";
import type { BatchItem } from "../bindings/BatchItem";
import type { Decided } from "../bindings/Decided";
import type { Decision } from "../bindings/Decision";
import type { Problem } from "../bindings/Problem";
import { Call } from "../lib/call.svelte";
import * as ipc from "../lib/ipc";
import { kept } from "../lib/kept";

export type Outcome = Decided | Problem;

const wentWell = (outcome: Outcome) => "as_meant" in outcome && outcome.as_meant;

export class Batch {
  stage = $state<"reading" | "summary" | "running" | "done">("reading");
  included = $state.raw<BatchItem[]>([]);
  leftOut = $state.raw<BatchItem[]>([]);
  stopping = $state(false);
  readonly outcomes = new SvelteMap<string, Outcome>();
  readonly reading = new Call();
  readonly decision: Decision;

  constructor(ids: string[], decision: Decision) {
    this.decision = decision;
    void this.reading.run(async () => {
      const items = await ipc.summariseBatch(ids, decision);
      // Approving would run the original, when the operator has begun to correct it.
      const isOut = ({ entry, left_out }: BatchItem) =>
        left_out || (decision === "approve" && kept(`draft:${entry.id}`) !== undefined);
      this.included = items.filter((item) => !isOut(item));
      this.leftOut = items.filter(isOut);
      this.stage = "summary";
    });
  }

  get troubled() {
    return this.included.filter((item) => {
      const outcome = this.outcomes.get(item.entry.id);
      return outcome && !wentWell(outcome);
    });
  }

  /** In the summary's order, one at a time. */
  async run(reason: string | null) {
    if (this.stage !== "summary") return;
    this.stage = "running";
    for (const item of this.included) {
      if (this.stopping) break;
      const outcome = await ipc.decideInBatch(item, this.decision, reason).catch(ipc.asProblem);
      if ("code" in outcome && outcome.code === "cancelled") break;
      this.outcomes.set(item.entry.id, outcome);
    }
    this.stage = "done";
  }
}
