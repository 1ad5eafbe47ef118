// The question that stands between a decision and a signing key that needs its passphrase.
import type { Problem } from "../bindings/Problem";

export interface Question {
  /** The action that is to be signed for. */
  id: string;
  /** Rust's code says why it asks, and its message names the key. */
  problem: Problem;
  answer: (unlocked: boolean) => void;
}

export const asking = $state<{ question?: Question }>({});

/** Resolves to whether the operator gave the right passphrase. A newer question cancels it. */
export function ask(id: string, problem: Problem) {
  asking.question?.answer(false);
  return new Promise<boolean>((resolve) => {
    const answer = (unlocked: boolean) => {
      asking.question = undefined;
      resolve(unlocked);
    };
    asking.question = { id, problem, answer };
  });
}
