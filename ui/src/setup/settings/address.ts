import type { ConnectorType } from "../../bindings/ConnectorType";
import type { SecretInput } from "../../bindings/SecretInput";

/** What the ids of each type's strings start with. */
export const CONNECTORS = {
  langgraph: "connector",
  merchant_portal: "portal",
} as const satisfies Record<ConnectorType, string>;

/** A named URL as its form holds it. `replaces` names the one being edited. */
export type Entered = [replaces: string | null, name: string, url: string, secret: SecretInput];

/** What a list of named URLs, each with a secret, does with its entries. */
export interface Book {
  /** Starts the ids of its strings. */
  kind: "endpoint" | "backend" | (typeof CONNECTORS)[ConnectorType];
  save: (...entered: Entered) => Promise<unknown>;
  remove: (name: string) => Promise<unknown>;
  /** Tries an entry without saving it, and says what it found. */
  test?: (...entered: Entered) => Promise<string>;
  /** Asks for a file, if an entry may have one in the place of a URL and a secret. */
  pickFile?: () => Promise<string | null>;
}
