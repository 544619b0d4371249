import { watchedSite } from "./watched-site.ts";

export const CLAUSES = [
  "These terms govern your use of the service, and you accept them by opening an account with us.",
  "You may cancel your order within 30 days of delivery, and we will then refund all that you have paid.",
  "We keep your data for as long as the law requires, and never sell it to anybody else.",
];
export const site = (main, { menu = "Home", side = "Summer sale", foot = "© 2024 Acme", title = "Terms" } = {}) =>
  `<!doctype html><html lang="en"><title>${title}</title><nav><a href="/">${menu}</a> <a href="/shop">Shop</a></nav>
  <main><h1>${title}</h1>${main}</main><aside><h3>News</h3><p>${side}</p></aside><footer><p>${foot}</p></footer>`;
export const paragraphs = (texts) => texts.map((text) => `<p>${text}</p>`).join("");
export const TERMS = paragraphs(CLAUSES);

/** A refresh that fails brings no item either. */
export const NO_CHANGE = /^f: 0 new, 1 item, [\d.]+ s$/;

export async function watching(first, body = "<watch/>", attributes = "") {
  const watched = await watchedSite({ body, attributes });
  await watched.serve(first);
  /** The items that a page brings. */
  const news = async (next) => {
    const before = watched.guids();
    await watched.serve(next);
    return watched.home.items().filter(({ guid }) => !before.includes(guid));
  };
  return { ...watched, news, titles: async (next) => (await news(next)).map(({ title }) => title) };
}
