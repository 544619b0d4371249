import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTable } from "../src/definition/folder.ts";
import { LANGUAGE, SOURCES } from "../src/definition/language.ts";
import { schema } from "../src/definition/schema.ts";
import { makeHome, ROOT } from "./support/home.ts";
import { mailOf } from "./support/mail.ts";
import { lacks } from "./support/tools.ts";
import { listOf, startSite } from "./support/web.ts";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const blocks = (language) =>
  PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, code]) => code),
  );
const [SCRIPT, PROGRAM] = blocks("js");

/** An example as a whole config file. The reference shows sources, patterns and rules without their feed. */
function asFile(xml) {
  const [, name] = /^<(\w+)/.exec(xml);
  if (name === "feeds") return xml;
  if (["feed", "each", "mailbox", "server"].includes(name)) return `<feeds>${xml}</feeds>`;
  const source = SOURCES.includes(name) ? "" : '<web url="https://example.org/"/>';
  return `<feeds><feed id="example">${source}${xml}</feed></feeds>`;
}

const DIGEST = mailOf({
  html: ["Tide tables go online", "A webinar on knots", "Ferry fares are frozen", "Seals are back in the bay"]
    .map(
      (title, n) =>
        `<h3><a href="https://news.example/${n}">${title}</a></h3><p>All that you need to know about it, in two short paragraphs of text.</p>`,
    )
    .join(""),
});
const article = (text) => `<article><p>${`${text}, as we explain at some length here. `.repeat(30)}</p></article>`;
const TOWN = { "/town/": listOf("SQLite at the library", "A webinar on drains", "The fair is on Friday") };
const BLOG = {
  "/blog/": read("config/examples/blog.html"),
  "/blog/weather-station": article("It writes to SQLite"),
  "*": article("It is made by hand"),
};
const LAMP = {
  "/shop/lamp": '<meta property="og:title" content="Lamp"><meta property="product:price:amount" content="39">',
};
const titles = (...list) => list.map((title) => ({ title }));

/** For each feed in the docs: the pages or the mail that it meets, and the items that it must give. */
const CASES = {
  site: [
    BLOG,
    ["A weather station on one battery", "New bearings for a sixty-year-old lathe", "How full is the rain barrel?"].map(
      (title) => ({ title, description: expect.stringContaining("at some length") }),
    ),
  ],
  "lamp-price": [LAMP, titles("Lamp: 39")],
  sqlite: [{ ...BLOG, ...LAMP }, titles("A weather station on one battery")],
  stories: [
    DIGEST,
    ["Tide tables go online", "Ferry fares are frozen", "Seals are back in the bay"].map((title) => ({
      title,
      description: expect.stringContaining("Whole issue"),
    })),
  ],
  essays: [DIGEST, titles("An issue")],
  letters: [DIGEST, [{ title: "An issue", categories: ["Weekly"] }]],
  letter: [
    read("config/examples/weekly.eml"),
    ["Software", "Software", "Hardware", "Hardware", "Holidays"].map((name) => ({ categories: [name] })),
  ],
  forum: [
    {
      "/forum": listOf(
        "Please read before posting",
        "Which valve for a 1962 radio?",
        "A hum in the left speaker",
        "Where to buy dial cord",
      ).replace("<li", '<li class="sticky"'),
    },
    titles("Which valve for a 1962 radio?", "A hum in the left speaker", "Where to buy dial cord"),
  ],
  videos: [{ "/videos": '<div class="video"><a href="/v/1">Otters</a><img src="1.jpg"></div>' }, titles("Otters")],
  news: [
    {
      "/news/":
        '<article><h2>Fair</h2><i class="tag">Town</i><p class="share">Share</p></article><article>Sponsored</article>',
    },
    [{ title: "Fair", categories: ["Town"], description: expect.not.stringContaining("Share") }],
  ],
  strip: [
    { "/comic/": '<div id="comic"><img src="1.png" alt="Monday"></div>' },
    [{ title: "Monday", description: expect.stringContaining("/comic/1.png") }],
  ],
  changelog: [
    { "/changelog": "<main><h2>2.0</h2><p>New</p><h2>1.0</h2><p>Old</p></main>" },
    [{ title: "2.0", description: "<p>New</p>" }, { title: "1.0" }],
  ],
  links: [
    {
      "/links": `<table>${[120, 7].map((n) => `<tr class="entry"><td><a href="/${n}">Story with ${n} votes</a><tr><td>${n} points by <i class="user">ann</i>`).join("")}</table>`,
    },
    [{ title: "Story with 120 votes", author: "ann" }],
  ],
  notices: [
    {
      "/notices":
        '<h3 class="day">5. März 2024</h3><ul><li>Eins<li>Zwei</ul><h3 class="day">1. Mai 2023</h3><ul><li>Drei</ul>',
    },
    ["2024-03-0", "2024-03-0", "2023-"].map((day) => ({ date: expect.stringContaining(day) })),
  ],
  jobs: [
    { "/api/search": '{"results": [{"ref": 7, "position": "Pilot"}]}' },
    [{ title: "Pilot", link: expect.stringMatching(/\/jobs\/7$/) }],
  ],
  app: [
    { "/app": '<script id="state">{"page": {"posts": [{"title": "Hello", "url": "/1"}]}}</script>' },
    titles("Hello"),
  ],
  board: [
    { "/board": `<body><script>setTimeout(() => document.body.innerHTML = '<p class="card">Late</p>', 200)</script>` },
    titles("Late"),
  ],
  archive: [
    {
      "/archive":
        '<table id="list"><tr><td>24.03.05<td><a href="view?no=2">Second notice</a></table><b onclick="showPage(2)">2</b>',
      "/archive?page=2": '<p class="card"><a href="view?no=1">First notice</a> 2020-01-01',
    },
    [{ title: "Second notice", date: expect.stringContaining("2024-03-0") }, { title: "First notice" }],
  ],
  lamp: [{ "/shop/lamp": '<div class="product"><h1>Lamp</h1><b class="price">12 €</b></div>' }, titles("Lamp: 12 €")],
  podcast: [
    {
      "/episodes/": '<p class="episode"><a href="1">Pilot episode</a>',
      "/episodes/1": '<audio><source src="1.mp3"></audio><p class="notes">Notes',
    },
    [{ description: "<p>Notes</p>", enclosure: { type: "audio/mpeg" } }],
  ],
  club: [
    {
      "/members/": (request, response) =>
        response.end(`<p class="topic">${request.headers.cookie === "CLUB_COOKIE-value" ? "Inside" : "Outside"}</p>`),
    },
    titles("Inside"),
  ],
  members: [
    {
      "/login": (request, response, body) =>
        response
          .writeHead(200, body.includes("CLUB_PASSWORD-value") ? { "set-cookie": "in=1" } : {})
          .end(
            request.method === "GET"
              ? '<form method="post"><input name="u"><input type="password" name="p"></form>'
              : "Welcome",
          ),
      "/members/": (request, response) => response.end(request.headers.cookie ? TOWN["/town/"] : ""),
    },
    titles("SQLite at the library", "A webinar on drains", "The fair is on Friday"),
  ],
  databases: [
    {
      "/one.xml": "<rss><channel><item><title>One</title><link>/1</link></item></channel></rss>",
      "/two.atom": '<feed><entry><title>Two</title><link href="/2"/></entry></feed>',
      "/1": article("Sheep are calm"),
      "/2": article("SQLite is small"),
    },
    [{ title: "Two", description: expect.stringMatching(/<mark>.*<details>/) }],
  ],
  timetable: [{ "/terms": "<title>Terms</title><p>Be kind.</p>" }, titles("Terms: Be kind.")],
  "releases-node-js": [
    { "*": JSON.stringify([{ name: "v22.1", url: "/22", body: "* Fixes **two** leaks", authors: ["Ann", "Bo"] }]) },
    [{ title: "Node.js 22.1", description: expect.stringMatching(/<li>Fixes <strong>two/) }],
  ],
  towns: [
    { "/ash/news": listOf("Fair"), "/elm/news": listOf({ title: "Flood", date: "2 May 2020" }) },
    titles("Ash: Fair", "Elm & Oak: Flood"),
  ],
  "news-elm": [
    { "*": TOWN["/town/"] },
    titles("SQLite at the library", "A webinar on drains", "The fair is on Friday"),
  ],
  alerts: [TOWN, titles("The fair is on Friday")],
  trouble: [{}, []],
  terms: [{ "/terms": "<title>Terms</title><p>Be kind.</p>" }, titles("Terms: Be kind.")],
  bargain: [LAMP, titles("Lamp: 39")],
  concert: [{ "/concert": "<title>Jazz</title><p>Tickets are here</p>" }, titles("Jazz: Tickets are here")],
  town: [TOWN, titles("SQLite at the library", "A webinar on drains", "The fair is on Friday")],
  radar: [TOWN, titles("SQLite at the library")],
  parish: [TOWN, titles("★ SQLite at the library", "The fair is on Friday")],
  releases: [
    { "/releases": listOf("2.0 beta", "1.9").replaceAll("<li", '<li class="release"'), "/hook": "ok" },
    titles("Release 1.9"),
  ],
};

describe.each(blocks("xml").map((xml) => [xml.split("\n")[0], xml]))("the example %s", (_, example) => {
  const xml = asFile(example);
  const ids =
    example
      .replace("$name$", "node-js")
      .replace("$town$", "elm")
      .match(/(?<=<feed id=")[^"]+/g) ?? [];
  const variables = (hook) =>
    [...(xml.match(/(?<=\$\{)\w+/g) ?? []), "WEBHOOK_URL"]
      .map((name) => `${name}=${name.endsWith("_URL") ? hook : `${name}-value`}\n`)
      .join("");

  test("has no mistake", () => {
    const mailbox = xml.includes("<mailbox") ? "" : '<mailbox id="home" host="h" user="u" password="p"/>';
    const home = makeHome(`${mailbox}<feed id="news-other"><web url="https://example.org/"/></feed>`, {
      "config/a.xml": xml,
      "config/.env": variables("https://example.org/"),
      "config/releases.mjs": SCRIPT,
    });
    expect(readTable(home).mistakes).toEqual([]);
  });

  test.skipIf(xml.includes("render=") && lacks("chromium")).each(ids)("gives the items of %s", async (id) => {
    const [input, expected] = CASES[id];
    const site = await startSite(typeof input === "string" ? {} : input);
    const home = makeHome(undefined, {
      "config/a.xml": xml
        .replaceAll("https://example.org", site.url)
        .replace(/<mail [^>]*?( part="\w+")?\/>/g, '<file path="m.eml"$1/>'),
      "config/.env": variables(`${site.url}/hook`),
      "config/m.eml": typeof input === "string" ? input : DIGEST,
      "config/releases.mjs": SCRIPT,
    });
    const command = new RegExp(`id="${id}">\\s*<merge`).test(xml) ? "run" : `run ${id}`;
    expect((await home.cli(command)).status).toBe(0);
    expect(home.items(id)).toMatchObject(expected);
    if (id === "releases") expect(site.requests.at(-1).body).toBe('{"text":"A site: Release 1.9"}');
  });
});

test.each(Object.entries(LANGUAGE))("the reference shows <%s> and names its attributes", (name, { attributes }) => {
  const reference = read("docs/reference.md");
  expect(reference).toMatch(new RegExp(`\`<?${name}>?\``));
  expect(Object.keys(attributes).filter((key) => !new RegExp(`[\` ]${key}[\`=]`).test(reference))).toEqual([]);
});

test("the library's example prints what it says", () => {
  const home = makeHome(undefined, { "program.mjs": PROGRAM });
  mkdirSync(`${home.root}/node_modules`);
  symlinkSync(ROOT, `${home.root}/node_modules/infoscraper`);
  expect(execFileSync(process.execPath, ["program.mjs"], { cwd: home.root }).toString().trim()).toBe(
    /\/\/ (\S+)/.exec(PROGRAM.split("console.log")[1])[1],
  );
});

test("the shipped XSD is the generated one", () => expect(schema()).toMatchFileSnapshot("../config/infoscraper.xsd"));

test.skipIf(lacks("xmllint"))("the XSD admits every example, and not a mistake", () => {
  const check = (input) =>
    execFileSync("xmllint", ["--noout", "--schema", join(ROOT, "config/infoscraper.xsd"), "-"], {
      input,
      stdio: "pipe",
    });
  for (const xml of [...blocks("xml").map(asFile), read("config/examples.xml")]) expect(() => check(xml)).not.toThrow();
  for (const feed of ['<feed id="F"/>', '<feed id="f"><item selector="a"/></feed>', '<feed id="f"><web/></feed>']) {
    expect(() => check(`<feeds>${feed}</feeds>`)).toThrow("fails to validate");
  }
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const isBroken = (link) => {
    const [file, anchor] = link.split("#");
    const path = file ? join(dirname(page), file) : page;
    const anchors = () =>
      read(path)
        .match(/(?<=^#+ ).*/gm)
        .map((heading) =>
          heading
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-"),
        );
    return !existsSync(join(ROOT, path)) || (anchor && !anchors().includes(anchor));
  };
  expect((read(page).match(/(?<=\]\()(?!http)[^)]+/g) ?? []).filter(isBroken)).toEqual([]);
});
