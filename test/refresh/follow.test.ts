import { expect, test } from "vitest";
import { command } from "../support/commands.ts";
import { makeHome, setClock } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { watchedSite } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";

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
  expect(await show("A")).toMatch(/login.*Cookie/);
});

const page = (title, text, more = "") =>
  `<!doctype html><title>${title}</title><article><h1>${title}</h1><p>${text} ${PROSE}</p>${more}</article>`;
const NEXT = (href, label = "Next") => `<a rel="next" href="${href}">${label}</a>`;

test.each([
  ["a number in the path", "/posts/A/2/", "Next"],
  ["a number after a hyphen", "/posts/A-2", "2"],
  ["a link that says so, to a page of the same name", "/continued", "Next page »"],
])("an article's pages are joined by %s", async (_, path, label) => {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  site.pages["/posts/A"] = page("A", "Part one.", NEXT(path, label));
  site.pages[path] = page("A (2/2)", "Part two.", NEXT("/posts/B"));
  await show("A");
  expect(home.items()[0].description).toMatch(/Part one.*Part two/s);
  expect(site.paths()).toEqual(["/", "/posts/A", path]);
});

test.each([
  ["/posts/B", "Next"],
  ["/posts/B", "Next page"],
  ["/posts/A-2", "Next post"],
  ["/posts/A/comment-page-2/", "Next page"],
])("the post at %s is no further page, though its link says %s", async (path, label) => {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  site.pages["/posts/A"] = page("A", "Part one.", NEXT(path, label));
  site.pages[path] = page("B", "Another story.");
  await show("A");
  expect(home.items()[0].description).toContain("Part one.");
  expect(home.items()[0].description).not.toContain("Another story.");
});

test("ten pages are joined at most, and the log says so", async () => {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  for (let n = 1; n <= 12; n++)
    site.pages[n > 1 ? `/posts/A/${n}` : "/posts/A"] = page("A", `Part ${n}.`, NEXT(`/posts/A/${n + 1}`));
  expect(await show("A")).toContain('"A" ends at page 10');
  expect(home.items()[0].description.match(/Part \d+/g)).toHaveLength(10);
});

const MAINTENANCE = "<title>Harbour</title><h1>Down for maintenance</h1><p>We are mending things. Come back soon.</p>";
const CONSENT = "<h1>We value your privacy</h1><p>Our partners store data on your device.</p><button>Agree</button>";

test.each([
  ["a maintenance page", MAINTENANCE, FOLLOW],
  ["a cookie wall", `<title>A</title>${CONSENT}`, FOLLOW],
  ["a cookie wall", CONSENT, '<item css="li"><follow><field name="description" css="p"/></follow></item>'],
])("%s is a failure, and the article is taken when it is back", async (what, wall, body) => {
  const { home, site, show } = await watchedSite({ body });
  site.pages["*"] = wall;
  expect(await show("A", { title: "B", text: "The teaser" })).toContain(what);
  site.pages["/posts/A"] = ARTICLE;
  await home.refresh();
  await home.refresh();
  const texts = Object.fromEntries(home.items().map(({ title, description }) => [title, description]));
  expect(texts).toEqual({ A: expect.stringContaining("The ferry left"), B: "<p>The teaser</p>" });
});

test.each([
  ["Pier closed for maintenance", page("The pier is closed for maintenance", "")],
  ["Why we use cookies", page("Why we use cookies", "")],
  ["Repairs", page("Pier under maintenance", "", '<a rel="author" href="/ann">Ann Lee</a><time>2024-03-05</time>')],
  ["Tides", `<div class="consent">${CONSENT}</div>${page("Tides", "")}`],
])("the article %j is no wall", async (title, article) => {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  site.pages["*"] = article;
  await show(title);
  expect(home.items()[0].description).toContain("The ferry left");
});

test.each([
  ["is missing", answer(404)],
  ["is refused", answer(403)],
  ["is a wall", MAINTENANCE],
])("an article whose second page %s is published, and completed later", async (_, failure) => {
  const { home, site, show, define } = await watchedSite({ body: FOLLOW });
  Object.assign(site.pages, { "/posts/A": page("A", "Part one.", NEXT("/posts/A/2")), "/posts/A/2": failure });
  expect(await show("A")).toContain('"A" ends at page 1');
  expect(home.items()[0].description).toContain("Part one.");
  const placed = places(home);
  site.pages["/posts/A/2"] = page("A", "Part two.");
  define(FOLLOW.replace("<follow/>", '<field name="category" value="news"/><follow/>'));
  await home.refresh();
  await home.refresh();
  expect(home.items()[0].description).toMatch(/Part one.*Part two/s);
  expect(places(home)).toEqual(placed);
  expect(linksRead(site)).toBe(4);
});

test("an article that stays incomplete is tried three times, and loses no page by that", async () => {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  site.pages["/posts/A"] = page("A", "Part one.", NEXT("/posts/A/2"));
  site.pages["/posts/A/2"] = page("A", "Part two.", NEXT("/posts/A/3"));
  await show("A");
  site.pages["/posts/A/2"] = answer(403);
  for (let turn = 0; turn < 4; turn++) await home.refresh();
  expect(home.items()[0].description).toMatch(/Part one.*Part two/s);
  expect(site.paths().filter((path) => path === "/posts/A")).toHaveLength(3);
});

async function followedText(html) {
  const { home, site, show } = await watchedSite({ body: FOLLOW });
  site.pages["*"] = html;
  await show("A");
  return home.items()[0].description;
}

test("a thread names the speaker of each post, without profiles and buttons", async () => {
  const turns = [
    ["marit", PROSE],
    ["olav", "I saw 2 of them"],
    ["per", `It was foggy. ${PROSE}`],
    ["marit", "I found it, thanks!"],
  ];
  const post = ([name, text], n) => `<div class="post"><ul><li class="username"><a href="/u/${name}">${name}</a></li>
    <li class="stat">Messages: ${n}7</li><li class="stat">Joined ${["May", "June"][n % 2]} 2018</li></ul>
    <div><time>2024-03-0${n + 1}</time><a class="btn" href="/quote">Quote</a><div class="text">${text}</div></div></div>`;
  const text = await followedText(`<main><h1>A</h1>${turns.map(post).join("")}</main>`);
  expect(text).toMatch(/>marit<.*>olav<.*I saw 2.*>per<.*>marit<.*I found it/s);
  expect(text).not.toMatch(/Messages|Joined|Quote/);
});

const COMMENTS = `<div id="comments">${[1, 2, 3].map((n) => `<div><p>Reader ${n} says so. ${PROSE}</p></div>`).join("")}</div>`;

test.each([
  ["in it", `<article><h1>A</h1><p>No boat sails today.</p>${COMMENTS}</article>`],
  ["after it", `<h1>A</h1><article><p>No boat sails today.</p></article>${COMMENTS}`],
])("a short article is taken without the comments %s", async (_, html) => {
  expect(await followedText(html)).toBe("<p>No boat sails today.</p>");
});

test.each([
  ["a page that has nothing else", `<article><h1>A</h1>${COMMENTS}</article>`],
  ["a thread", `<article class="thread"><h1>A</h1><p>Does a boat sail today?</p></article>${COMMENTS}`],
])("%s keeps its comments", async (_, html) => {
  expect(await followedText(html)).toMatch(/Reader 1.*Reader 3/s);
});

const PLAIN = '<item css="li"/>';
const BY = '<item css="li"><follow><field name="author" css=".by"/></follow></item>';
const places = (home) => home.items().map(({ guid, date }) => ({ guid, date }));
const linksRead = (site) => site.paths().filter((path) => path !== "/").length;

test("an added, edited or removed follow serves the items in the file, also those that left the page", async () => {
  const { home, site, show, define } = await watchedSite({ body: PLAIN });
  site.pages["*"] = ARTICLE;
  await show("A");
  await show("C", "B");
  const [before, placed] = [home.items(), places(home)];
  const withText = () => home.items().filter(({ description }) => description?.includes("The ferry"));

  define(FOLLOW);
  expect(await home.refresh()).toContain("0 new");
  expect(withText()).toHaveLength(3);
  expect(places(home)).toEqual(placed);

  define(BY);
  await home.refresh();
  expect(home.items().map(({ author }) => author)).toEqual(["Ann", "Ann", "Ann"]);
  expect(withText()).toEqual([]);

  define(PLAIN);
  await home.refresh();
  expect(home.items()).toEqual(before);
  expect(linksRead(site)).toBe(6);
});

test("an item stays in the file as it was while its link fails to be read again", async () => {
  const { home, site, show, define } = await watchedSite({ body: FOLLOW });
  site.pages["*"] = ARTICLE;
  await show("A");
  const before = home.items();
  site.pages["*"] = answer(404);
  define(BY);
  for (let turn = 0; turn < 4; turn++) {
    await home.refresh();
    expect(home.items()).toEqual(before);
  }
  expect(linksRead(site)).toBe(4);
});

test("neither an upgrade nor an edit of other patterns follows a link again", async () => {
  const { home, site, show, define } = await watchedSite({ body: FOLLOW });
  site.pages["*"] = ARTICLE;
  await show("A", "B");
  define(FOLLOW.replace("<follow/>", '<field name="category" value="news"/><follow/>'));
  await home.refresh();
  home.sql(`UPDATE items SET followed = json_remove(followed, '$."<follow>"')`);
  home.sql("UPDATE documents SET release = 'earlier'");
  await show("C", "A", "B");
  expect(linksRead(site)).toBe(3);
  expect(home.items().filter(({ description }) => description.includes("The ferry"))).toHaveLength(3);
});

test("an added follow lets in an item that a rule kept out for want of its text", async () => {
  const { home, site, show, define } = await watchedSite({ body: `${PLAIN}<include>ferry</include>` });
  site.pages["*"] = ARTICLE;
  await show("A");
  expect(home.titles()).toEqual([]);
  define(`${FOLLOW}<include>ferry</include>`);
  await home.refresh();
  expect(home.titles()).toEqual(["A"]);
});

test("removing follow publishes an item that waited for its link", async () => {
  const { home, show, define } = await watchedSite({ body: FOLLOW });
  await show("A");
  expect(home.titles()).toEqual([]);
  define(PLAIN);
  await home.refresh();
  expect(home.titles()).toEqual(["A"]);
});

test("a follow that is added to a mail's stories serves them", async () => {
  const site = await startSite({ "*": ARTICLE });
  const feed = (follow) =>
    `<feed id="f"><file path="m.eml" url="${site.url}/"/><item start="^\\* (?<title>.*)">${follow}</item></feed>`;
  const home = makeHome(feed(""), {
    "config/m.eml": mailOf({ text: `* Story\n${site.url}/a\n\n* Other\n${site.url}/b` }),
  });
  await home.refresh();
  const placed = places(home);
  home.define(feed("<follow/>"));
  await home.refresh();
  expect(home.items().filter(({ description }) => description.includes("The ferry"))).toHaveLength(2);
  expect(places(home)).toEqual(placed);
});

/** A daily feed, and another host that asks for an hour's rest. */
async function besideBusyHost(body) {
  setClock("2030-01-01T01:00:00Z");
  const busy = await startSite({ "*": answer(503, { "retry-after": "3600" }) });
  const watched = await watchedSite({ body, attributes: 'schedule="0 0 * * *"' });
  for (let runs = 0; runs < 4; runs++) await watched.show({ title: "A", link: `${busy.url}/a.mp3` });
  expect([busy.requests.length, watched.home.state().nextRun]).toEqual([1, Date.parse("2030-01-01T02:00:00Z")]);
  return { busy, ...watched };
}

test("waiting for a host uses up no try", async () => {
  const { home, busy } = await besideBusyHost(FOLLOW);
  expect(home.titles()).toEqual([]);
  setClock("2030-01-01T02:00:00Z");
  busy.pages["*"] = ARTICLE;
  await home.refresh();
  expect(home.items()[0].description).toContain("The ferry left");
});

test("after a day, waiting does use them up", async () => {
  const { home } = await besideBusyHost(FOLLOW);
  setClock("2030-01-02T01:00:00Z");
  for (const titles of [[], [], ["A"]]) {
    await home.refresh();
    expect(home.titles()).toEqual(titles);
  }
});

test("an enclosure's length is asked for when its host's rest ends", async () => {
  const { home, busy } = await besideBusyHost(
    '<item css="li"><field name="enclosure" css="a" attribute="href"/></item>',
  );
  setClock("2030-01-01T02:00:00Z");
  busy.pages["*"] = answer(206, { "content-range": "bytes 0-0/4321" }, "x");
  await home.refresh();
  expect(home.items()[0].enclosure.length).toBe("4321");
});

test("a further page waits for its host too", async () => {
  setClock("2030-01-01T01:00:00Z");
  const { home, show } = await watchedSite({ body: FOLLOW });
  const other = { "/a": page("A", "Part one.", NEXT("/a/2/")), "/a/2/": answer(503, { "retry-after": "3600" }) };
  const { url } = await startSite(other);
  for (let runs = 0; runs < 4; runs++) await show({ title: "A", link: `${url}/a` });
  expect(home.items()[0].description).toContain("Part one.");
  setClock("2030-01-01T02:00:00Z");
  other["/a/2/"] = page("A", "Part two.");
  await home.refresh();
  expect(home.items()[0].description).toContain("Part two.");
});

test("status names a link's host that has asked for a rest", async () => {
  const busy = await startSite({ "*": answer(429, { "retry-after": "3600" }) });
  const { home, show } = await watchedSite({ body: FOLLOW });
  await show({ title: "A", link: `${busy.url}/a` });
  const { host } = new URL(busy.url);
  expect((await command(home.root, "status")).stdout).toContain(`${host} has asked for no requests until 2`);
  expect(JSON.parse((await command(home.root, "status --json")).stdout)[0].hosts).toEqual([
    { host, gap: null, gapUntil: null, restsUntil: expect.stringMatching(/Z$/) },
  ]);
});

test("feeds that share a request share its cookies, for articles and later pages", async () => {
  const guarded = (text) => (request, response) => response.writeHead(request.headers.cookie ? 200 : 401).end(text);
  const site = await startSite({
    "/": answer(200, { "set-cookie": "visit=1" }, listOf("A") + NEXT("/2")),
    "/2": guarded(listOf("B")),
    "*": guarded(ARTICLE),
  });
  const home = makeHome(
    ["f", "g"].map((id) => `<feed id="${id}"><web url="${site.url}/" pages="2"/>${FOLLOW}</feed>`).join(""),
  );
  await home.refresh();
  const full = { description: expect.stringContaining("The ferry left") };
  expect([home.items(), home.items("g")]).toMatchObject(Array(2).fill([full, full]));
  expect(site.paths().filter((path) => path === "/")).toHaveLength(1);
});

test("a dead link is named by its item, with no advice about the source, and --explain says that <follow> runs", async () => {
  const { home, show } = await watchedSite({ body: '<item css="li"><follow><cut css=".plug"/></follow></item>' });
  expect(await show("A")).toMatch(/1 link could not be followed: "A": \S+ answered 404, so the link is dead\.$/);
  const { stdout } = await home.cli("preview f --explain");
  expect(stdout).toMatch(/<follow> .*: runs on the link of each item/);
  expect(stdout).not.toContain("did not run");
});
