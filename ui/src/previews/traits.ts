import type { FileSummary } from "../bindings/FileSummary";

/** What sets a file apart in a long list. Each has a `preview-TRAIT` word to filter by. */
export function traits({ operation, before, after }: FileSummary): string[] {
  return [
    operation,
    ...(after?.mode && after.mode !== before?.mode ? ["permissions"] : []),
    ...((before?.binary ?? after?.binary) ? ["binary"] : []),
  ];
}
