import type { SettingsView } from "../../bindings/SettingsView";
import type { Setup } from "../../bindings/Setup";

/** What every section of the settings screen is given. */
export interface SectionProps {
  view: SettingsView;
  setup: Setup;
  /** Resolves once `view` is current. */
  reload: () => Promise<void>;
}
