/** The key code that stands for any key which an input method has taken. */
const INPUT_METHOD = 229;

/** WebKit ends a composition before it reports the Enter that ended it. */
export const isComposing = (event: KeyboardEvent) =>
  event.isComposing || event.keyCode === INPUT_METHOD;
