/** A hidden window has no frames, and must still go on. */
const PATIENCE_MS = 100;

/** Waits until the next frame is on screen. The benchmark reads that time under `mark`. */
export function painted(mark: string): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS);
    requestAnimationFrame(() =>
      setTimeout(() => {
        performance.mark(mark);
        resolve();
      }),
    );
  });
}
