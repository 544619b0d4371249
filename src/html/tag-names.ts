import { html } from "parse5";

/** The name of a tag or an attribute. */
export interface Name {
  written: string;
  /** In lower case. */
  name: string;
  tagID: html.TAG_ID;
}

const SLOTS = 1024;
const recent: (Name | undefined)[] = Array.from({ length: SLOTS });

/** Space, "/", "=" and ">" end a name. So does all beyond ASCII, whose case is not for `toLowerCase` to change. */
const isInName = (code: number) => code > 32 && code < 127 && code !== 47 && code !== 61 && code !== 62;

/** A page has thousands of tags and a few dozen names, so each name is made once. */
export function nameAt(source: string, start: number): Name {
  let end = start;
  let slot = 0;
  for (; end < source.length && isInName(source.charCodeAt(end)); end++)
    slot = (slot * 31 + source.charCodeAt(end)) % SLOTS;
  const known = recent[slot];
  if (known?.written.length === end - start && source.startsWith(known.written, start)) return known;
  const written = interned(source.slice(start, end));
  const name = interned(written.toLowerCase());
  const made = { written, name, tagID: html.getTagID(name) };
  recent[slot] = made;
  return made;
}

/** The engine has one copy of each key, which is compared by its address and does not keep the page alive. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0] ?? text;
}
