// A form's behaviour for any element. WebKitGTK keeps every `<form>` and its fields, with what was
// typed in them, for as long as the page lives.
import type { Attachment } from "svelte/attachments";
import { on } from "svelte/events";
import { isComposing } from "./composing";
import { isRepeat } from "./held";

const SUBMITTER = "button:not([type='button'])";

/** Enter in a field presses the first button that has no `type`. Any such button submits. */
export function submits(submit: (submitter: HTMLElement) => unknown): Attachment<HTMLElement> {
  return (form) => {
    form.dataset.form = "";
    const stopClicks = on(form, "click", ({ target }) => {
      const submitter = (target as Element).closest<HTMLElement>(`${SUBMITTER}:enabled`);
      const fields = form.querySelectorAll<HTMLInputElement>("input, select, textarea");
      if (submitter && [...fields].every((field) => field.reportValidity())) submit(submitter);
    });
    const stopKeys = on(form, "keydown", (event) => {
      const entered = event.key === "Enter" && event.target instanceof HTMLInputElement;
      if (!entered || isComposing(event) || event.defaultPrevented) return;
      // Or the key would go on to press whatever has the focus next.
      event.preventDefault();
      if (!isRepeat(event)) form.querySelector<HTMLElement>(SUBMITTER)?.click();
    });
    return () => {
      stopClicks();
      stopKeys();
    };
  };
}
