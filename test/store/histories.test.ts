import fc from "fast-check";
import { expect, test } from "vitest";
import { storedPage } from "../support/runs.ts";
import { seeded } from "../support/seeded.ts";

const anySite = fc.record({
  links: fc.constantFrom("own", "own", "none", "shared"),
  token: fc.constantFrom("none", "query", "path", "position"),
  isDated: fc.boolean(),
  counts: fc.boolean(),
  /** With few, most posts share their title with another. */
  titles: fc.constantFrom(2, 1000),
  length: fc.integer({ min: 2, max: 8 }),
});
/** Without dates, tokens are all that there is to go by, and three rows must stay for those to be learnt. */
const site = anySite.filter(({ token, isDated, length }) => token === "none" || isDated || length > 6);
const step = fc.record({
  added: fc.nat(3),
  change: fc.constantFrom("none", "move", "move all", "typo", "rewrite", "reorder"),
  index: fc.nat(7),
});

function pageOf(posts, { links, token, isDated, counts, titles }, time) {
  const rows = posts.map(({ number, folder, word, more }, place) => {
    const secret = `${time}e${time}f9a${time}`;
    const path = `${token === "path" ? `/${secret}` : ""}/${folder}/post-${number}`;
    const query = { query: `?r=${secret}`, position: `?at=${place}` }[token] ?? "";
    const href = { own: path + query, shared: "/apply" }[links];
    const title = `Report ${number % titles}`;
    return `<li><h2>${href ? `<a href="${href}">${title}</a>` : title}</h2>
      ${isDated ? `<time>${new Date((19_000 + number) * 864e5).toISOString().slice(0, 10)}</time>` : ""}
      <p>All about ${word} matter #${number}#. ${more}</p>${counts ? `<span>${time * 3 + place} views</span>` : ""}</li>`;
  });
  return `<ul>${rows.join("")}</ul>`;
}

test("over a page's history, every post arrives once", async () => {
  const property = fc.asyncProperty(site, fc.array(step, { minLength: 2, maxLength: 6 }), async (site, steps) => {
    const { read, items } = storedPage();
    let count = 0;
    const fresh = (length) =>
      Array.from({ length }, () => ({ number: count++, folder: "a", word: "teh", more: "" })).reverse();
    let posts = fresh(site.length);
    const shown = new Set();
    for (const [time, { added, change, index }] of [{ added: 0, change: "none", index: 0 }, ...steps].entries()) {
      const post = posts[index % posts.length];
      // Without a date, words alone do not show that a post has moved.
      if (change === "move" && site.isDated) post.folder += "b";
      if (change === "move all" && site.isDated) for (const each of posts) each.folder += "c";
      if (change === "typo") post.word = "the";
      // Only a link of its own can show that a post with other words is the same.
      if (change === "rewrite" && site.links === "own" && site.token === "none") post.more += " Updated.";
      if (change === "reorder") posts.reverse();
      posts = [...fresh(added), ...posts].slice(0, site.length);
      for (const { number } of posts) shown.add(number);
      await read(pageOf(posts, site, time));
    }
    const arrived = items().map(({ title, description }) => Number(/#(\d+)#/.exec(title + description)[1]));
    expect(arrived.sort()).toEqual([...shown].sort());
  });
  await fc.assert(property, seeded(80));
});
