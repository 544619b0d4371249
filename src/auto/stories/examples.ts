/** What `<example>` and `<not>` say of a mail. */
import type { Example } from "../../model/index.ts";
import { titleKey } from "./contents.ts";
import type { Passage } from "./passage.ts";
import type { Title } from "./title.ts";

/** A selector, as a page's look is. Many senders set their titles alike, so it names its own. */
export const lookOf = (look: string, sender: string) => `${mailOf(sender)}[titles=${quoted(look)}]`;

const mailOf = (sender: string) => `mail[from=${quoted(sender)}]`;
const quoted = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;

/** The look of each example that the mail shows, by its title. A list of contents may show it first. */
export function looksIn(passages: readonly Passage[], examples: readonly Example[], sender: string) {
  const titles = passages.flatMap(({ title }) => title ?? []);
  const seen = examples.flatMap((example) => {
    const title = titles.findLast((each) => isTitled(each, example)) ?? titles.findLast((each) => shows(each, example));
    return title ? [[example.title, lookOf(title.look, sender)] as const] : [];
  });
  return Object.fromEntries(seen);
}

/** The looks that the examples stand for in this sender's mail, as they were written or learnt. */
export function looksFor(examples: readonly Example[], learnt: Record<string, string>, sender: string): string[] {
  const looks = examples.map(({ title, look = "" }) => (Object.hasOwn(learnt, title) && learnt[title]) || look);
  return looks.filter((look) => look.startsWith(mailOf(sender)));
}

export const isTitled = ({ text }: Title, { title }: Example) => titleKey(text) === (titleKey(title) || title);

/** An example may be a part of its title, or go on beyond it. */
function shows({ text }: Title, { title }: Example): boolean {
  const [own, given] = [titleKey(text), titleKey(title)];
  return own.includes(given || " ") || (own.length > given.length / 2 && given.includes(own));
}
