import type { SecretInput } from "../../bindings/SecretInput";
import type { SecretPlace } from "../../bindings/SecretPlace";

/** A form's secret. The window never learns a saved one, only where it is. */
export class SecretDraft {
  place = $state<"none" | SecretPlace["type"]>("none");
  typed = $state("");
  variable = $state("");
  readonly inKeyring: boolean;

  constructor(saved: SecretPlace | null, otherwise: SecretDraft["place"]) {
    this.place = saved?.type ?? otherwise;
    this.variable = saved?.type === "env" ? saved.name : "";
    this.inKeyring = saved?.type === "keyring";
  }

  get input(): SecretInput {
    if (this.place === "env") return { type: "env", name: this.variable };
    if (this.place === "none") return { type: "none" };
    return this.typed ? { type: "typed", value: this.typed } : { type: "unchanged" };
  }
}
