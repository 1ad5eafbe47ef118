// Most of the window's code, which loads once the list is on screen. Each part offers its
// shortcuts when it is mounted, so no key opens a dialog that is not there to take the next one.

let parts = $state.raw<typeof import("../deferred")>();

export const later = {
  get parts() {
    return parts;
  },

  async load() {
    parts = await import("../deferred");
  },
};
