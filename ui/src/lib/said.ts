// What the gate said in English, in the operator's language. Its reasons and errors also go to
// agents, are stored, and arrive from other gates, so they carry no id: the `said-*` files
// recognise them by their wording. The values in them pass through as they are.
import { FluentResource } from "@fluent/bundle";
import type { Piece } from "../bindings/Piece";
import type { Problem } from "../bindings/Problem";
import { knows, learn, t } from "./i18n";

interface Wording {
  id: string;
  start: string;
  /** Each variable, with the fixed text that follows it. */
  slots: { name: string; after: string }[];
}

/** The one variable that holds another saying, and may run over several sentences. */
const NESTED = "cause";

const { said } = window.language;
let wordings: Wording[] | undefined;

function read(english: string, translated: string): Wording[] {
  learn(translated);
  const all = new FluentResource(english).body.map(({ id, value }) => {
    const wording: Wording = { id, start: "", slots: [] };
    for (const part of [value ?? []].flat()) {
      const last = wording.slots.at(-1);
      if (typeof part !== "string") {
        if (part.type === "var") wording.slots.push({ name: part.name, after: "" });
      } else if (last) last.after += part;
      else wording.start += part;
    }
    return wording;
  });
  // The most particular first.
  return all.sort((a, b) => b.start.length - a.start.length || b.slots.length - a.slots.length);
}

/** Where a wording's closing words stand: at the end of the text, or of one of its sentences. */
function closing(text: string, words: string, mayGoOn: boolean): number {
  const early = mayGoOn && words.endsWith(".") ? text.indexOf(`${words} `) : -1;
  return early < 0 && text.endsWith(words) ? text.length - words.length : early;
}

function match({ start, slots }: Wording, text: string) {
  if (!text.startsWith(start)) return undefined;
  let rest = text.slice(start.length);
  const values: Record<string, string> = {};
  for (const [index, { name, after }] of slots.entries()) {
    const isLast = index === slots.length - 1;
    const end = isLast ? closing(rest, after, name !== NESTED) : rest.indexOf(after);
    const value = rest.slice(0, end);
    if (end < 1 || (name !== NESTED && value.includes(". "))) return undefined;
    if ((values[name] ??= value) !== value) return undefined;
    rest = rest.slice(end + after.length);
  }
  const isWhole = rest === "" || (rest.startsWith(" ") && text.at(-rest.length - 1) === ".");
  return isWhole ? { values, rest: rest.slice(1) } : undefined;
}

/** Gives nothing unless every sentence is known. */
function translate(text: string): string | undefined {
  if (!said) return undefined;
  for (const wording of (wordings ??= read(said.english, said.translated))) {
    const found = match(wording, text);
    if (!found) continue;
    const { values, rest } = found;
    if (values[NESTED]) values[NESTED] = retell(values[NESTED]);
    const [first, more] = [t(wording.id, values), rest && translate(rest)];
    if (more === undefined) return undefined;
    return more ? `${first} ${more}` : first;
  }
  return undefined;
}

/** Only for the gate's own words, never for an agent's. What is not known stays as it is. */
export const retell = (text: string): string => translate(text) ?? text;

/** Text with a hidden character stays as it is, so that the mark stays in its place. */
export function retellPieces(pieces: Piece[]): Piece[] {
  const [only, more] = pieces;
  return only && !only.hidden && !more ? [{ ...only, text: retell(only.text) }] : pieces;
}

/** Codes whose message is in the operator's language already. */
const WORDED = ["cancelled", "mismatch", "no_keyring", "no_passphrase", "passphrase_rule", "undo"];

/** An error whose wording is not known gets a sentence for its code, and keeps its detail. */
export function explain({ code, message }: Problem): { sentence: string; detail?: string } {
  const sentence = translate(message);
  if (sentence || !said || WORDED.includes(code)) return { sentence: sentence ?? message };
  const id = `problem-${code}`;
  return { sentence: t(knows(id) ? id : "problem-other"), detail: message };
}

/** For where an error has one line. */
export function explainInLine(problem: Problem): string {
  const { sentence, detail } = explain(problem);
  return detail ? `${sentence} (${detail})` : sentence;
}
