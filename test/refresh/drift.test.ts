/** Feeds that follow their page. */
import { describe, expect, test } from "vitest";
import { watchedSite } from "../support/watched-site.ts";
import { answer } from "../support/web.ts";

const row = (n, name = "post", link = `/news/story-${n}`, more = "") =>
  `<div class="${name}"><h2><a href="${link}">Harbour story number ${n}</a></h2><time>2024-03-01</time><p>What happened, in a sentence or two.</p>${more}</div>`;
const numbers = (from, count = 8) => Array.from({ length: count }, (_, at) => from - at);
const rows = (from, name?, count?) =>
  numbers(from, count)
    .map((n) => row(n, name))
    .join("");
const page = (main) => `<!doctype html><title>Harbour</title><h1>Harbour</h1><main>${main}</main>`;
const WRITTEN = '<item css="div.post"/>';

async function feedOn(first, body = "", attributes = "") {
  const site = await watchedSite({ body, attributes });
  await site.serve(first);
  /** The numbers or titles of what a page brings. */
  const news = async (next) => {
    const before = site.guids();
    await site.serve(next);
    return site.home
      .items()
      .flatMap(({ guid, title }) => (before.includes(guid) ? [] : Number(/\d+$/.exec(title)) || title));
  };
  return { ...site, news };
}

describe.each([
  ["a detected", ""],
  ["a written", WRITTEN],
])("%s feed", (_, body) => {
  test("goes on after a redesign that leaves one row of the old kind", async () => {
    const { news, home } = await feedOn(page(rows(20)), body);
    const redesigned = (from) => page(`<aside>${row(13)}</aside><section>${rows(from, "card")}</section>`);
    expect([await news(redesigned(21)), await news(redesigned(22))]).toEqual([[21], [22]]);
    expect(await news(page(rows(23, "card")))).toEqual([23]);
    expect(home.titles("status")).toEqual(["f was repaired"]);
  });

  test("goes on after a redesign during which all its rows have turned over", async () => {
    const { news, home } = await feedOn(page(rows(20)), body);
    expect([await news(page(rows(40, "card"))), await news(page(rows(41, "card")))]).toEqual([numbers(40), [41]]);
    expect(home.titles("status")).toEqual(["f was repaired"]);
  });

  test("goes on after a redesign where nothing is normal", async () => {
    const { news } = await feedOn(page(rows(20)), body, 'empty="ok"');
    expect([await news(page(rows(22, "card"))), await news(page(rows(23, "card")))]).toEqual([[22, 21], [23]]);
  });

  test("waits for new items when its last ones have gone to a list of past ones", async () => {
    const past = (some) => `<section>${some}${rows(10, "past", 10)}</section>`;
    const { news } = await feedOn(page(rows(20, "post", 3)), body, 'empty="ok"');
    expect(await news(page(past(rows(20, "past", 3))))).toEqual([]);
    expect(await news(page(row(21) + past(rows(20, "past", 3))))).toEqual([21]);
  });

  test.each([
    [
      "<title>Before you continue</title><main><div class=post><h1>We value your privacy</h1><a href=/ok>Accept</a></div></main>",
      "cookie wall",
    ],
    ["<main><div class=post><h1>Down for maintenance</h1></div></main>", "maintenance page"],
    ['<main><div class=post><form><input type="password"></form>Sign in</div></main>', "login form"],
  ])("fails at %s, even where nothing is normal", async (wall, name) => {
    const { serve, site, home } = await feedOn(page(rows(20)), body, 'empty="ok"');
    site.pages["/wall"] = wall;
    const line = await serve(answer(302, { location: "/wall?back=1" }));
    expect(line).toMatch(new RegExp(`failed: .* redirects to ${site.url}/wall\\. .*${name}`));
    expect(home.items()).toHaveLength(8);
  });
});

test("a wall that is met first is not taken for the list", async () => {
  const kinds = ["necessary", "analytic", "advertising", "social"].map(
    (kind) => `<li><h3><a href="/privacy/${kind}">Cookies that are ${kind}</a></h3><p>What they do for you.</p></li>`,
  );
  const { news, home } = await feedOn(`<main><h1>Before you continue</h1><ul>${kinds.join("")}</ul></main>`);
  expect([home.state().error, await news(page(rows(20)))]).toEqual([
    expect.stringContaining("cookie wall"),
    numbers(20),
  ]);
  const notices = await feedOn(`<main><h1>Maintenance</h1>${rows(20, "post", 3)}</main>`);
  expect(notices.home.items()).toHaveLength(3);
});

describe.each([
  ["card", (n) => row(n)],
  ["bullet point", (n) => `<li><a href="/jobs/${n}">Harbour story number ${n}</a> in town</li>`],
])("a list of one %s", (_, entry) => {
  const list = (...some) => page(`<ul class="openings">${some.map(entry).join("")}</ul>`);

  test("is found where the page may be empty", async () => {
    const { news } = await feedOn(page("<p>No openings.</p>"), "", 'empty="ok"');
    const arrivals = [await news(list(1)), await news(list(2)), await news(list()), await news(list(5, 4, 3))];
    expect(arrivals).toEqual([[1], [2], [], [5, 4, 3]]);
  });

  test("is found by an example", async () => {
    const { news, home } = await feedOn(list(1), "<item><example>Harbour story number 1</example></item>");
    expect([home.titles(), await news(list(3, 2))]).toEqual([["Harbour story number 1"], [3, 2]]);
  });
});

test("a cookie banner over an empty list is no wall, nor is the news of a page that is watched for it", async () => {
  const empty = await feedOn(page(rows(20)), WRITTEN, 'empty="ok"');
  expect(await empty.serve(`${page("None today.")}<div><h2>We use cookies</h2></div>`)).not.toContain("failed");
  const lone = await feedOn("<h1>All is well</h1>", '<item css="h1"/>');
  expect(await lone.news("<h1>Down for maintenance</h1>")).toEqual(["Down for maintenance"]);
});

test("a login box beside a short list is no wall", async () => {
  const boxed = (list) => page(`${list}<form><input type="password"><button>Log in</button></form>`);
  const { news, home } = await feedOn(boxed(rows(20, "post", 3)), WRITTEN, 'empty="ok"');
  expect([await news(boxed(rows(30, "post", 3))), await news(boxed("None now.")), home.state().error]).toEqual([
    [30, 29, 28],
    [],
    null,
  ]);
  const redesigned = await feedOn(page(rows(20, "post", 5)), WRITTEN);
  expect(await redesigned.news(boxed(rows(21, "card", 6)))).toEqual([21]);
});

test("a written feed does not follow its items into a list of past ones", async () => {
  const past = (some) => `<section>${some}${rows(10, "past", 10)}${rows(100, "past", 10)}</section>`;
  const { news } = await feedOn(page(rows(20, "post", 4) + past("")), WRITTEN);
  expect(await news(page(row(20) + past(rows(19, "past", 3))))).toEqual([]);
});

test("a feed of one section keeps to it through a repair", async () => {
  const sections = (name) =>
    ["boats", "birds", "beer"].map(
      (topic, at) => `<section class="${name}-${topic}">${rows(10 + at * 100, name, 5)}</section>`,
    );
  const { news, home } = await feedOn(page(sections("post").join("")), '<item css=".post-birds .post"/>');
  expect(await news(page(sections("card").join("")).replace('birds">', `$&${row(111, "card")}`))).toEqual([111]);
  expect(home.titles("status")).toEqual(["f was repaired"]);
});

describe("a new row in other markup", () => {
  const video = (n) => `<figure class="video"><a href="/news/film-${n}">A film from the harbour ${n}</a></figure>`;
  const promo = '<p class="promo"><a href="/news/subscribe">Subscribe to our letter</a></p>';

  test("joins a detected list, which an old neighbour does not", async () => {
    const { news } = await feedOn(page(rows(20) + promo));
    expect(await news(page(video(21) + rows(20) + promo))).toEqual([21]);
    expect(await news(page(row(22) + video(21) + rows(20) + promo))).toEqual([22]);
  });

  test("joins from anywhere on the page, once, also when it moves to the list", async () => {
    const lead = (n) =>
      `<section><div><h1><a href="/news/story-${n}">Harbour story number ${n}</a></h1></div></section>`;
    const front = (top, from) => page(`${top}<div>${rows(from)}</div>`);
    const { news } = await feedOn(front("", 20));
    const arrivals = [
      await news(front(lead(21), 20)),
      await news(front(lead(21), 20)),
      await news(front(lead(22), 21)),
    ];
    expect(arrivals).toEqual([[21], [], [22]]);
  });

  test("joins where its heading stands above its link", async () => {
    const { news } = await feedOn(page(rows(20)));
    const lead = '<div><h1>Harbour story number 21</h1><p>At length.</p><a href="/news/story-21">Read more</a></div>';
    expect(await news(page(lead + rows(20)))).toEqual([21]);
  });

  test.each([
    ["the page's header", '<header><nav><a href="/news/story-3">Harbour story number 3</a></nav></header>'],
    [
      "a ranking",
      `<div><h3>Most read</h3><ol>${[3, 2].map((n) => `<li><a href="/news/story-${n}">Harbour story number ${n}</a>`).join("")}</ol></div>`,
    ],
    ["a sidebar", '<aside><a href="/news/story-3">Harbour story number 3</a></aside>'],
    ["a menu", '<nav><a href="/news/story-3">Harbour story number 3</a></nav>'],
    [
      "a sentence",
      '<p>As we said on these pages some time ago in <a href="/news/story-3">Harbour story number 3</a>, the quay will stay closed until the spring has come.</p>',
    ],
    ["an address of another shape", '<h2><a href="/shop/ropes/hemp">Harbour story number 3</a></h2>'],
  ])("does not join from %s", async (_, added) => {
    const { news } = await feedOn(page(rows(20)));
    expect(await news(page(rows(20) + added))).toEqual([]);
  });

  test("is told of once where the patterns are written", async () => {
    const { news, home } = await feedOn(page(rows(20) + promo), WRITTEN);
    await news(page(rows(21) + promo));
    expect(home.titles("status")).toEqual([]);
    expect([await news(page(video(22) + rows(21))), await news(page(video(23) + rows(21)))]).toEqual([[], []]);
    expect(home.items("status")).toMatchObject([
      { description: expect.stringContaining("A film from the harbour 22") },
    ]);
  });
});

describe("a first guess", () => {
  const tips = (count) =>
    `<ul>${numbers(90 + count, count)
      .map(
        (n) =>
          `<li class="tip"><h3><a href="/help/${n}">How to apply, part ${n}</a></h3><p>Some advice for you.</p></li>`,
      )
      .join("")}</ul>`;

  test("is joined by the real list", async () => {
    const { news, home } = await feedOn(page(tips(4)));
    expect([
      await news(page(rows(20, "post", 12) + tips(4))),
      await news(page(rows(21, "post", 12) + tips(4))),
    ]).toEqual([numbers(20, 12), [21]]);
    expect(await news(page(rows(21, "post", 12) + tips(5)))).toEqual([95]);
    expect(home.titles("status")).toEqual(["f follows a second list"]);
  });

  test("also when it has gone itself", async () => {
    const { news } = await feedOn(page(tips(4)));
    expect(await news(page(rows(20, "post", 12)))).toEqual(numbers(20, 12));
  });

  test("but the real list is joined by no old neighbour while it is short", async () => {
    const real = await feedOn(page(rows(20) + tips(4)));
    expect(await real.news(page(row(20) + tips(4)))).toEqual([]);
  });
});

test("a menu that comes later is no items", async () => {
  const list = `<ul>${numbers(12)
    .map((n) => `<li><a href="/news/${n}">Harbour story number ${n}</a> 2024-03-01</li>`)
    .join("")}</ul>`;
  const { serve } = await feedOn(`<body>${list}`);
  expect(await serve(`<body><ul><li><a href="/">Home</a><li><a href="/about">About us</a></ul>${list}`)).toMatch(
    /^f: 0 new, 8 items, [\d.]+ s$/,
  );
});

test.each([
  [row(1, "post", "https://ads.example/1", "<span>Sponsored</span>"), []],
  [row(1, "post", "/news/x", "<span>Advertisement</span>"), [1]],
  [row(1, "post", "https://ads.example/1").replace("Harbour", "Sponsored: harbour"), []],
  [row(1, "post", "https://ads.example/1").replace("<h2>", "<span>Sponsored by Oars Ltd</span><h2>"), []],
  [row(1, "post", "/news/x", "<span>Sponsored by the rowing club</span>"), [1]],
  [row(1, "post post--promoted"), [1]],
  [row(1, "post", "/news/x", '<div class="ad-slot">Advertisement</div>'), [1]],
  [row(1).replace("Harbour", "Sponsored: harbour"), [1]],
  [row(1, "post", "https://other.example/1", "<p>The race is sponsored by the town.</p>"), [1]],
])("of the row %s, the news is %j", async (added, expected) => {
  const { news } = await feedOn(page(rows(20)));
  expect(await news(page(rows(20, "post", 2) + added + rows(18, "post", 6)))).toEqual(expected);
});

test("an empty link among a list's rows is no item", async () => {
  const { news } = await feedOn(page(rows(20)));
  expect(
    await news(page(`${row(22)}<div class="post"><h2><a href="/news/story-21"> </a></h2></div>${rows(20)}`)),
  ).toEqual([22]);
});

describe("examples", () => {
  const jobs = (from) =>
    `<ul>${numbers(from, 4)
      .map((n) => `<li class="job"><a href="/jobs/${n}">Pilot wanted, post ${n}</a></li>`)
      .join("")}</ul>`;
  const pinned = (n) => row(n, "post pinned");

  test("one title chooses its list, for good", async () => {
    const { news, home } = await feedOn(
      page(rows(20) + jobs(54)),
      '<item auto="true"><example>pilot wanted, post 53</example></item>',
    );
    expect(home.titles()).toEqual(numbers(54, 4).map((n) => `Pilot wanted, post ${n}`));
    expect(await news(page(rows(22) + jobs(58)))).toEqual(numbers(58, 4));
  });

  const concerts = (from) =>
    page(
      numbers(from)
        .map(
          (n) =>
            `<div class="gig"><h3><a href="/hall-${n}">The assembly rooms of ward ${n}</a></h3><p><a href="/hall-${n}/song-${n}">Shanties ${n}</a></p></div>`,
        )
        .join(""),
    );

  test("a whole title says which part of a row is its title and its link", async () => {
    expect((await feedOn(concerts(20))).home.titles()[0]).toBe("The assembly rooms of ward 20");
    const { site, home } = await watchedSite();
    site.pages["/b"] = concerts(20);
    await home.cli(["add", `${site.url}/b`, "--id", "b", "--example", "Shanties 17"]);
    site.pages["/b"] = concerts(40);
    await home.refresh();
    expect(home.items("b").map(({ title, link }) => [title, link])).toEqual(
      numbers(40).map((n) => [`Shanties ${n}`, `${site.url}/hall-${n}/song-${n}`]),
    );
  });

  test.each(["assembly rooms of ward 17", "Shanties"])("but a part of one, %s, does not", async (example) => {
    const { home } = await feedOn(concerts(20), `<item><example>${example}</example></item>`);
    expect(home.titles()[0]).toBe("The assembly rooms of ward 20");
  });

  test("its list takes in a hero, and a headline in other markup", async () => {
    const hero = `<section><h1><a href="/news/story-21">Harbour story number 21</a></h1><p>What happened, at some length.</p></section>`;
    const teaser = (n) =>
      `<section class="teaser"><h2><a href="/news/story-${n}">Quay ${n} is closed again</a></h2></section>`;
    const long = numbers(20).map((n) => row(n, "post", undefined, "<p>And what came of it afterwards.</p>"));
    const titles = async (top, body) => (await feedOn(page(top + long.join("")), body)).home.titles().length;
    const example = "<item><example>Harbour story number 18</example></item>";
    expect([await titles(hero, example), await titles(teaser(5), example), await titles(teaser(5), "")]).toEqual([
      9, 9, 9,
    ]);
  });

  test("a title that was never seen is a failure, even where nothing is normal", async () => {
    const { home } = await feedOn(page(rows(20)), "<item><example>Harbor story</example></item>", 'empty="ok"');
    expect(home.state().error).toContain('No list on it shows "Harbor story"');
  });

  test("add refuses a --not that names no row", async () => {
    const { site, home } = await watchedSite();
    site.pages["/b"] = page(pinned(91) + rows(20));
    const { stderr } = await home.cli(["add", `${site.url}/b`, "--not", "Harbour"]);
    expect(stderr).toContain('Nothing in it is called "Harbour"');
  });

  test("one more drops the rows of a kind, also after it has left", async () => {
    const { news, home } = await feedOn(
      page(pinned(91) + pinned(92) + rows(20)),
      "<item><not>Harbour story number 91</not></item>",
    );
    expect(home.items()).toHaveLength(8);
    expect(await news(page(pinned(93) + rows(21)))).toEqual([21]);
  });

  test("but not a later item that shares a word or a picture with it", async () => {
    const rules = row(91, "post has-thumbnail").replace("Harbour story number 91", "Rules");
    const { news, home } = await feedOn(page(rules + rows(20)), "<item><not>Rules</not></item>");
    const later = row(21, "post has-thumbnail").replace("Harbour story", "New rules,");
    expect([await news(page(rules + later + rows(20))), home.items().length]).toEqual([[21], 9]);
  });

  test("add writes their looks, which work on a page that has neither title", async () => {
    const { site, home } = await watchedSite();
    site.pages["/b"] = page(jobs(54) + pinned(91) + rows(20));
    await home.cli([
      "add",
      `${site.url}/b`,
      "--id",
      "b",
      "--example",
      "Harbour story number 20",
      "--not",
      "Harbour story number 91",
      "--full",
    ]);
    expect(home.read("config/b.xml")).toMatch(
      /<example look=".+">Harbour story number 20<\/example>\s+<not look="\.pinned">.*\s+<follow\/>/,
    );
    home.write("config/b.xml", home.read("config/b.xml").replace("<follow/>", ""));
    site.pages["/b"] = page(jobs(54) + pinned(92) + rows(40));
    await home.refresh();
    expect(home.titles("b")).toEqual(numbers(40).map((n) => `Harbour story number ${n}`));
  });

  test("a title that the page lacks is named, and one beside a selector is a mistake", async () => {
    const { serve, define, home } = await watchedSite({ body: "<item><example>Nowhere to be seen</example></item>" });
    expect(await serve(page(rows(20)))).toContain('No list on it shows "Nowhere to be seen"');
    define('<item css="li"><not>Anything</not></item>');
    expect((await home.cli("check")).stderr).toContain('<not> works only with auto="true"');
  });
});

describe.each([
  ["no patterns", ""],
  ["an example", "<item><example>Harbour story number 18</example></item>"],
])("a feed with %s", (_, body) => {
  const entry = (n) => `<dt><a href="/news/story-${n}">Harbour story number ${n}</a></dt><dd>What happened.</dd>`;
  const days = (...all) =>
    page(all.map((day) => `<h2>${day[0]} March 2024</h2><dl>${day.map(entry).join("")}</dl>`).join(""));

  test("gets every entry of a day, though each day had one at first", async () => {
    const { news } = await feedOn(days([20], [19], [18]), body);
    expect(await news(days([22, 21], [20], [19]))).toEqual([22, 21]);
    expect(await news(days([22, 23, 21], [20], [19]))).toEqual([23]);
  });

  test("gets a lead story that the page gains, however short its headline", async () => {
    const { news } = await feedOn(page(rows(20)), body);
    const lead = '<div><strong><a href="/news/mayor-quits">Mayor quits</a></strong></div>';
    expect(await news(page(lead + rows(20)))).toEqual(["Mayor quits"]);
  });
});

test("a redesign's new rows arrive, although a box of picks has the old ones", async () => {
  const link = (n) => `<a href="/news/story-${n}">Harbour story number ${n}</a>`;
  const list = numbers(30, 10).map((n) => `<li>${link(n)}<div>What happened.</div></li>`);
  const picks = numbers(20, 4).map((n) => `<p>${link(n)}</p>`);
  const { news } = await feedOn(page(rows(20, "post", 5)));
  const redesigned = page(`<ol>${list.join("")}</ol><section><h2>Picks</h2>${picks.join("")}</section>`);
  expect(await news(redesigned)).toEqual(numbers(30, 10));
});

test("a <not> that leads elsewhere does not take its section with it", async () => {
  const offer = row(99, "post", "/offers/subscribe");
  const sections = `<section class="town">${rows(20, "post", 5)}</section><section class="sport">${rows(15, "post", 3)}${offer}</section>`;
  const { home } = await feedOn(page(sections), "<item><not>Harbour story number 99</not></item>");
  expect(home.titles()).toEqual(numbers(20).map((n) => `Harbour story number ${n}`));
});
