// Every string in the window, from the Fluent files that the notifications use too.
import { FluentBundle, FluentResource, type FluentVariable } from "@fluent/bundle";

export const locale = "en";

const sources = import.meta.glob<string>("../../../locales/en/*.ftl", {
  query: "?raw",
  import: "default",
  eager: true,
});

// Isolation marks are invisible characters, which would end up in copied paths.
const bundle = new FluentBundle(locale, { useIsolating: false });
for (const source of Object.values(sources)) bundle.addResource(new FluentResource(source));

export function t(id: string, args?: Record<string, FluentVariable>): string {
  const pattern = bundle.getMessage(id)?.value;
  return pattern ? bundle.formatPattern(pattern, args, []) : id;
}
