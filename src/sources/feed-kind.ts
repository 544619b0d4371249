import { rootOfFeed } from "../model/feed-root.ts";

/** Whether a text is an XML feed. `start` is its beginning, less any declaration and comments. */
export function isFeed(text: string, start: string): boolean {
  if (rootOfFeed(start)?.index === 0) return true;
  // A server's warnings may come first, or a long comment. A page or JSON that quotes a feed is none.
  const root = rootOfFeed(text);
  if (!root || /^(?:\{\s*"|\[\s*[{["])/.test(start)) return false;
  const before = text.slice(0, root.index);
  if (/<(?:html|body|script|textarea)\b|<!doctype\s+html/i.test(before)) return false;
  const end = text.lastIndexOf(`</${root.name}>`);
  if (end < 0) return false;
  const after = text.slice(end + root.name.length + 3).replace(/<!--.*?(?:-->|$)/gs, "");
  return after.trim() === "" || /\bon line\b/.test(after);
}
