import { expect, test } from "vitest";
import { watchedSite } from "../support/watched-site.ts";

const OLD = [
  "Harbour dues rise again",
  "A ferry for the islands",
  "Sponsored: buy our rope",
  "Lighthouse open day",
  "The winter timetable",
];
const NEW = ["Seals return to the bay", ...OLD.slice(0, 4)];
const slug = (title) => title.toLowerCase().replace(/\W+/g, "-");
const links = (name, count) =>
  Array.from({ length: count }, (_, n) => `<li><a href="/${name}/${n}">The ${name} page, number ${n}</a></li>`).join(
    "",
  );
const layout = (main) =>
  `<!doctype html><title>Harbour</title><nav><ul>${links("menu", 6)}</ul></nav><main>${main}</main><aside><ul>${links("popular", 8)}</ul></aside>`;

const table = (titles) =>
  layout(
    `<table class="news">${titles.map((title) => `<tr class="row"><td><a href="/n/${slug(title)}">${title}</a><td>What happened, in short.`).join("")}</table>`,
  );
const cards = (titles, path = "/n") =>
  layout(
    `<div class="grid">${titles.map((title) => `<div class="card"><h3><a href="${path}/${slug(title)}">${title}</a></h3><p>A summary of it.</p></div>`).join("")}</div>`,
  );
const LOGIN = layout('<h1>Sign in</h1><form><input name="user"><input type="password"></form>');
const RULE = "<exclude>sponsored</exclude>";

test.each([
  ["renamed classes", '<item css="tr.row"/>', (titles) => table(titles).replace(/"(news|row)"/g, '"x-$1"')],
  ["a table that became cards", '<item start="<tr" end="</a>"/>', cards],
  ["a new URL scheme", '<item css="tr.row"/>', (titles) => cards(titles, "/2027/stories")],
  ["the redesign of a detected list", "", cards],
])("a feed goes on after %s", async (_, item, redesigned) => {
  const { home, serve, define, guids } = await watchedSite({ body: item + RULE });
  await serve(table(OLD));
  const [before, definition] = [guids(), home.read("config/feeds.xml")];
  await serve(redesigned(NEW));
  await serve(redesigned(["Storm warning for Friday", ...NEW]));

  expect(home.titles().slice(0, 2)).toEqual(["Storm warning for Friday", "Seals return to the bay"]);
  expect(guids().slice(2)).toEqual(before);
  expect(home.titles("status")).toEqual(["f was repaired"]);
  expect(home.read("config/feeds.xml")).toBe(definition);

  // A detected feed needs nothing pasted.
  if (!item) return;
  const after = guids();
  define(/<pre>(.*)<\/pre>/
    .exec(home.items("status")[0].description)[1]
    .replaceAll("&quot;", '"')
    .replace(/^&lt;(.*)&gt;$/, "<$1>") + RULE);
  expect(await home.refresh()).toContain("0 new");
  expect(guids()).toEqual(after);
});

test.each([
  ["a login page", LOGIN],
  [
    "another list",
    cards(
      ["Cheap flights to anywhere", "Ten great sofas", "Loans in minutes", "This domain is for sale"],
      "/offers/today",
    ),
  ],
  ["a page with only its sidebar", layout("")],
])("neither a written nor a detected feed takes %s for its own", async (_, page) => {
  for (const body of ['<item css="tr.row"/>', ""]) {
    const { home, serve } = await watchedSite({ body });
    await serve(table(OLD));
    expect(await serve(page)).toContain("failed");
    expect(home.titles()).toEqual(OLD);
  }
});

test("items that all lose a field are reported once, and so is its return", async () => {
  const { home, serve } = await watchedSite({ body: '<item css=".card"><field name="title" css="h3"/></item>' });
  const dated = (titles) => cards(titles).replaceAll("<p>", '<time datetime="2024-03-05"></time><p>');
  await serve(dated(OLD));
  await serve(cards(OLD).replaceAll("h3", "h4"));
  await serve(cards(NEW).replaceAll("h3", "h4"));
  await serve(dated(NEW));
  expect(home.titles("status")).toEqual(["f has all its fields again", "f lost its items' date and title"]);
});

test("a repair outlasts an edit that leaves the patterns alone", async () => {
  const { home, serve, define } = await watchedSite({ body: '<item css="tr.row"/>' });
  await serve(table(OLD));
  await serve(cards(OLD));
  define('<item css="tr.row"/>', 'language="en"');
  await serve(cards(NEW));
  expect([home.titles()[0], home.titles("status")]).toEqual([NEW[0], ["f was repaired"]]);
});

test("a repair that would lose the field of a rule is not made", async () => {
  const { home, serve } = await watchedSite({
    body: '<item css="tr.row"><field name="sum" css="td + td"/></item><include field="sum">short</include>',
  });
  await serve(table(OLD));
  expect(await serve(cards(NEW))).toMatch(/failed: .*card.*the field "sum" needs a new pattern/);
  expect(home.titles()).toEqual(OLD);
});
