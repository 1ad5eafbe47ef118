// The clients and their connections, kept current for as long as a component shows them.
import { onMount } from "svelte";
import type { ConnectionStatus } from "../../bindings/ConnectionStatus";
import { Reload } from "../../lib/call.svelte";
import * as ipc from "../../lib/ipc";

/** Nothing tells of a first call, or of an edit to a client's files. */
const REREAD_MS = 2000;

export class Statuses {
  all = $state.raw<ConnectionStatus[]>();
  readonly reading = new Reload(async () => void (this.all = await ipc.connections()));

  constructor() {
    onMount(() => {
      void this.reading.request();
      const timer = setInterval(() => this.reading.request(), REREAD_MS);
      return () => clearInterval(timer);
    });
  }
}
