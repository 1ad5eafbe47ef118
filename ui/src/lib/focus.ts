/** An attachment for the field that a screen or a bar opens on. */
export const takeFocus = (element: HTMLElement) => element.focus();
