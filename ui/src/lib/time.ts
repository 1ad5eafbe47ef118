// Times as people read them. A relative one keeps itself current on screen.
import { createSubscriber } from "svelte/reactivity";
import type { Time } from "../bindings/Time";
import { locale, t } from "./i18n";

const UNITS = [
  ["days", 86_400, 2],
  ["hours", 3_600, 1],
  ["minutes", 60, 1],
] as const;

const everySecond = createSubscriber((update) => {
  const timer = setInterval(update, 1000);
  return () => clearInterval(timer);
});

function secondsUntil(time: Time): number {
  everySecond();
  return (Date.parse(time) - Date.now()) / 1000;
}

function span(seconds: number): string | undefined {
  const unit = UNITS.find(([, size, least]) => seconds >= size * least);
  return unit && t(`time-${unit[0]}`, { count: Math.floor(seconds / unit[1]) });
}

export const age = (time: Time) => span(-secondsUntil(time)) ?? t("time-now");

export function ago(time: Time): string {
  const passed = span(-secondsUntil(time));
  return passed ? t("time-ago", { span: passed }) : t("time-just-now");
}

/** How long something took. */
export const took = (seconds: number) =>
  span(seconds) ?? t("time-seconds", { count: Number(seconds.toFixed(seconds < 10 ? 1 : 0)) });

export const hasPassed = (time: Time) => secondsUntil(time) <= 0;

export const endsSoon = (time: Time) => secondsUntil(time) < 5 * 60;

export function timeLeft(time: Time): string {
  const seconds = Math.max(0, Math.floor(secondsUntil(time)));
  return t("time-left", { span: span(seconds) ?? t("time-seconds", { count: seconds }) });
}

/** Made at its first use, as it is slow to load. */
let exact: Intl.DateTimeFormat | undefined;

export function moment(time: Time): string {
  exact ??= new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "medium" });
  return exact.format(Date.parse(time));
}
