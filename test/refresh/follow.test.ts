import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { watchedSite } from "../support/watched-site.ts";
import { answer, startSite } from "../support/web.ts";

const PROSE = "The ferry left before dawn, and nobody on board had slept. ".repeat(12);
const ARTICLE = `<!doctype html><title>A</title><nav><a href="/">Menu entry</a></nav><article><h1>A</h1><span class="by">Ann</span><time>2024-03-05</time>
  <p>${PROSE}</p><p><img src="pic.png" onerror="x()"> ${PROSE}</p></article><footer>All rights</footer>`;
const FOLLOW = '<item css="li"><follow/></item>';

test("a new item gets its article's text, once, with URLs resolved against the article", async () => {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  Object.assign(site.pages, { "/posts/A": answer(301, { location: "/2024/a/" }), "*": ARTICLE });
  await show("A");
  await show("B", { title: "A", text: "2 comments" });
  const { description } = home.items()[1];
  expect(description).toContain(`<img src="${site.url}/2024/a/pic.png">`);
  expect(description).toContain("The ferry left");
  expect(description).not.toMatch(/Menu entry|All rights|onerror/);
  expect(site.paths()).toEqual(["/", "/posts/A", "/2024/a/", "/", "/posts/B"]);
});

test("fields come from the linked page, and rules see them", async () => {
  const fields =
    '<field name="author" css=".by"/><field name="date" css="time"/><field name="title" value="$title$, by $author$"/>';
  const { home, site, show } = await watchedSite({
    body: `<item css="li"><follow>${fields}</follow></item><include field="author">ann</include>`,
  });
  Object.assign(site.pages, { "/posts/A": ARTICLE, "/posts/B": ARTICLE.replace("Ann", "Bob") });
  await show("A", "B");
  expect(home.items()).toMatchObject([{ title: "A, by Ann", author: "Ann", date: "2024-03-05T00:00:00.000Z" }]);
});

test("an item waits for its link, and after three failures is published as it stands", async () => {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  expect(await show("A", "B")).toContain("2 links could not be followed");
  expect(home.titles()).toEqual([]);
  site.pages["/posts/A"] = ARTICLE;
  await home.refresh();
  expect(home.titles()).toEqual(["A"]);
  await home.refresh();
  await home.refresh();
  // A has the date that its page shows, and B that of today.
  expect(home.titles()).toEqual(["B", "A"]);
  expect(site.paths().filter((path) => path === "/posts/B")).toHaveLength(3);
});

test("a link to a sound is left as it is", async () => {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  site.pages["*"] = answer(200, { "content-type": "audio/mpeg" }, "sound");
  await show({ title: "A", text: "Episode notes" });
  expect(home.items()[0].description).toContain("Episode notes");
});

test("a mail's links are requested only for follow, and an unsubscribe link never", async () => {
  const site = await startSite({
    "/story": ARTICLE.replace("The ferry", "Hello reader@example.net, the ferry"),
    "/c/1": answer(302, { location: "/unsubscribe?u=1" }),
  });
  const text = `* Story\n${site.url}/story\n\n* Other\n${site.url}/c/1\n\n* Leave\n${site.url}/unsubscribe?u=1`;
  const feed = (follow) =>
    `<feed id="f"><file path="m.eml" url="${site.url}/"/><item start="^\\* (?<title>.*)">${follow}</item></feed>`;
  await makeHome(feed(""), { "config/m.eml": mailOf({ text }) }).refresh();
  expect(site.paths()).toEqual([]);

  const home = makeHome(feed("<follow/>"), { "config/m.eml": mailOf({ text }) });
  await home.refresh();
  expect(site.paths().sort()).toEqual(["/c/1", "/story"]);
  expect(home.published()).toContain("the ferry");
  expect(home.published()).not.toContain("reader@");
});

test("a login page is no article", async () => {
  const { site, show } = await watchedSite({ body: FOLLOW });
  site.pages["*"] = '<p>Log in to read this story.</p><form><input type="password"></form>';
  expect(await show("A")).toContain("asks for a login");
});
