import { locale } from "../../lib/i18n";

export const OUTCOMES = ["asked", "allowed", "refused"] as const;

// A date is already in the policy's timezone, and parses as midnight in UTC.
const short = new Intl.DateTimeFormat(locale, { month: "short", day: "numeric", timeZone: "UTC" });

export const dayName = (date: string) => short.format(Date.parse(date));
