import { decodeHTML } from "entities";
import { wordsOf } from "./text.ts";
import { canonicalLink, resolveUrl } from "./url.ts";

/** Tells whether a source's text still has an item anywhere: its link if both have links, else its title. */
export function mentionsIn(text: string, url?: string): (item: { title: string; link: string | null }) => boolean {
  const hrefs = Array.from(
    text.matchAll(/\shref\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]+))/gi),
    (match) => match[1] ?? match[2] ?? match[3] ?? "",
  );
  const links = new Set(hrefs.map((href) => canonicalLink(resolveUrl(decodeHTML(href), url) ?? href)));
  const words = wordsOf(decodeHTML(text.replace(/<[^<>]*>/g, " ")))
    .toLowerCase()
    .split(" ");
  const phrases = new Set([...words, ...wordPairs(words)]);
  return ({ title, link }) => {
    if (link && links.size > 0) return links.has(link);
    const own = title.split(" ");
    return title !== "" && [...own, ...wordPairs(own)].every((phrase) => phrases.has(phrase));
  };
}

const wordPairs = (words: string[]) => words.slice(1).map((word, index) => `${words[index]} ${word}`);
