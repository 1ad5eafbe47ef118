// The only module that talks to Rust. A call that fails rejects with a `Problem`.
import { invoke } from "@tauri-apps/api/core";
import type { Problem } from "../bindings/Problem";

export function asProblem(error: unknown): Problem {
  const known = typeof error === "object" && error !== null && "code" in error;
  return known ? (error as Problem) : { code: "window", message: String(error) };
}

export const launchState = () => invoke<unknown>("launch_state");
