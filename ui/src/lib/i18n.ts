// Every string in the window. Rust chooses the language, and hands over only its Fluent files.
import { FluentBundle, FluentResource, type FluentVariable } from "@fluent/bundle";
import type { Language } from "../bindings/Language";

declare global {
  interface Window {
    language: Language;
  }
}

/** With the system's region, if it has one: `de-AT`. */
export const { locale } = window.language;

document.documentElement.lang = locale;

// Isolation marks are invisible characters, which would end up in copied paths.
const bundle = new FluentBundle(locale, { useIsolating: false });

export const learn = (source: string) => void bundle.addResource(new FluentResource(source));

learn(window.language.messages);

export const knows = (id: string) => bundle.hasMessage(id);

/** A number among `args` is written the local way. Pass an agent's or a backend's as a string. */
export function t(id: string, args?: Record<string, FluentVariable>): string {
  const pattern = bundle.getMessage(id)?.value;
  return pattern ? bundle.formatPattern(pattern, args, []) : id;
}
