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

/** A screen needs few of the messages, and parsing all of them would hold up the first. */
const unparsed = new Map<string, string>();

export function learn(source: string) {
  for (const entry of `\n${source}`.split(/\n(?=[a-z-])/)) {
    unparsed.set(entry.slice(0, entry.indexOf("=")).trimEnd(), entry);
  }
}

function message(id: string) {
  const entry = unparsed.get(id);
  if (entry !== undefined) {
    unparsed.delete(id);
    bundle.addResource(new FluentResource(entry));
    for (const [, mentioned = ""] of entry.matchAll(/\{\s*([a-z-][\w-]*)/g)) message(mentioned);
  }
  return bundle.getMessage(id);
}

learn(window.language.messages);

export const knows = (id: string) => message(id) !== undefined;

/** A number among `args` is written the local way. Pass an agent's or a backend's as a string. */
export function t(id: string, args?: Record<string, FluentVariable>): string {
  const pattern = message(id)?.value;
  return pattern ? bundle.formatPattern(pattern, args, []) : id;
}
