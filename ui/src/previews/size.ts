import { t } from "../lib/i18n";

/** A number of bytes, in the unit that suits it. */
export function size(bytes: number): string {
  if (bytes < 1e3) return t("preview-size-bytes", { size: bytes });
  return bytes < 1e6
    ? t("preview-size-kb", { size: bytes / 1e3 })
    : t("preview-size-mb", { size: bytes / 1e6 });
}
