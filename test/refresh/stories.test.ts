/** Stories over a sender's issues. */
import { describe, expect, onTestFinished, test } from "vitest";
import { storiesOf } from "../../src/auto/stories/index.ts";
import { openIssue } from "../../src/mail/issue.ts";
import { readMessages } from "../../src/mail/message/index.ts";
import { each, HEADLINES, NEWS } from "../mail/mails.ts";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome } from "../support/home.ts";
import { lacks } from "../support/tools.ts";

const AUTO = '<item auto="true"/>';
let sent = 0;
const mail = (body, from = "post@example.com", type = "html") =>
  `From: ${from}\r\nSubject: Frost is coming\r\nMessage-ID: <${++sent}@example.com>\r\nContent-Type: text/${type}\r\n\r\n${body}`;

function feedOf(item) {
  const home = makeHome(`<feed id="f"><file path="../issue.eml"/>${item}</feed>`);
  /** The titles that a mail brings, in alphabetical order. */
  const news = async (source) => {
    const before = home.items().map(({ guid }) => guid);
    home.write("issue.eml", source);
    await home.refresh();
    return home
      .items()
      .flatMap(({ guid, title }) => (before.includes(guid) ? [] : title))
      .sort();
  };
  return { home, news };
}

/** The same without a feed, for one sender: each mail is split in the light of those before it. */
function splitter({ examples = [], nots = [] } = {}) {
  const lessons = {
    examples: examples.map((title) => ({ title })),
    nots: nots.map((title) => ({ title })),
    history: undefined,
  };
  return async (source) => {
    const [{ document }] = await readMessages(Buffer.from(source));
    const { items, history } = storiesOf(openIssue(document), lessons);
    lessons.history = history;
    return items.length > 0 ? items.map(({ title }) => title).sort() : [document.mail.subject];
  };
}

const story = (title, text, path) => `<h2><a href="https://example.com/${path}">${title}</a></h2><p>${text}</p>`;
const titlesOf = (n) => HEADLINES.map((title) => `${title} ${n}`).sort();
const issue = (n, more = "") =>
  each((title, text, at) => (at === 2 ? more : "") + story(`${title} ${n}`, text, `${n}/${at}`));

test.each([
  ["Council passes the housing bill", "The bill is sponsored by Senator Lee."],
  ["Rowing club loses its sponsor", NEWS[0][1]],
  ["Ferrari loses title sponsor", NEWS[0][1]],
  ["About US tariffs", NEWS[0][1]],
])("no story vanishes on the words of %s", async (title, text) => {
  const news = splitter();
  expect(await news(mail(issue(1, story(title, text, "odd"))))).toEqual([title, ...titlesOf(1)].sort());
});

test("a short link with no text is a story among those that have some", async () => {
  expect(await splitter()(mail(issue(1) + story("Go 2", "", "go")))).toContain("Go 2");
});

test("an essay whose headings link to its own anchors stays whole", async () => {
  const prose = "I think compost rewards patience, since a compost heap works slowly through the winter. ".repeat(8);
  const headings = ["Why the heap matters", "What goes into it", "When to turn it", "What I learned"];
  const parts = headings.map((heading, at) => story(heading, prose, `frost#part-${at}`));
  expect(await splitter()(mail(`<p>${prose}</p>${parts.join("")}`))).toEqual(["Frost is coming"]);
});

describe("a sender's history", () => {
  const appeal = (n) => `<h2><a href="https://example.com/c/${n}">Tue meidän työtämme nyt</a></h2><p>${NEWS[1][1]}</p>`;

  test("shows what is boilerplate, in any language, but only in that sender's mail", async () => {
    const { news } = feedOf(AUTO);
    await news(mail(issue(1, appeal(1))));
    expect(await news(mail(issue(2, appeal(2))))).toEqual(titlesOf(2));
    expect(await news(mail(issue(3, appeal(3).replace("Gardeners", "Anyone")), "other@example.net"))).toHaveLength(5);
  });

  test.skipIf(lacks("dovecot", "openssl"))("grows in a mailbox, and starts over when that is read again", async () => {
    const dovecot = await startDovecot();
    onTestFinished(() => dovecot.stop());
    const account = dovecot.account();
    const config = (item) => `${account.element()}<feed id="f"><mail folder="News"/>${item}</feed>`;
    const home = makeHome(config(AUTO));
    const appeals = async () => {
      await home.refresh();
      return home.items().flatMap(({ title, link }) => (title.startsWith("Tue") ? link : []));
    };
    await account.deliver([mail(issue(1, appeal(1))), mail(issue(2, appeal(2)))], "News");
    await appeals();
    await account.deliver(mail(issue(3, appeal(3))), "News");
    expect([await appeals(), home.items().length]).toEqual([["https://example.com/c/1"], 13]);
    home.define(config("<item><not>Nothing of the kind</not></item>"));
    expect(await appeals()).toEqual(["https://example.com/c/1"]);
  });

  test("keeps a title that comes again with another text and link", async () => {
    const news = splitter();
    await news(mail(issue(1, story("Night nurse", `At the harbour clinic. ${NEWS[0][1]}`, "job/1"))));
    const next = issue(2, story("Night nurse", `At the county hospital. ${NEWS[2][1]}`, "job/2"));
    expect(await news(mail(next))).toContain("Night nurse");
  });

  test("keeps a column that has the same title each time", async () => {
    const news = splitter();
    const withColumn = (n) => mail(issue(n, `<h2>Mayor watch</h2><p>${NEWS[n][1]}</p>`));
    await news(withColumn(1));
    expect(await news(withColumn(2))).toContain("Mayor watch");
  });

  test("does not make an essay a digest, nor an issue that is sent again boilerplate", async () => {
    const { news } = feedOf(AUTO);
    await news(mail(issue(1)));
    expect(await news(mail(issue(1, story("A correction about the ferry", NEWS[0][1], "fix"))))).toEqual([
      "A correction about the ferry",
    ]);
    const prose = `<p>${"I think compost rewards patience, since a heap works slowly through the winter. ".repeat(8)}</p>`;
    const essay = ["Why the heap matters", "What goes into it", "When to turn it"].map(
      (each) => `<h2>${each}</h2>${prose}`,
    );
    expect(await news(mail(prose + essay.join("")))).toEqual(["Frost is coming"]);
  });
});

describe("an example", () => {
  const ITEM = "<item><example>Beans 1</example></item>";
  const crops = (n) => ["Beans", "Carrots", "Leeks"].map((crop) => `${crop} ${n}`);
  const advice = (crop) =>
    `I think the frost is coming for ${crop}, so I cover the bed with straw every evening. `.repeat(3);
  const html = (n) =>
    crops(n)
      .map((crop) => `<p><b>${crop}</b></p><p>${advice(crop)}</p>`)
      .join("");
  const text = (n) =>
    crops(n)
      .map((crop) => `*** ${crop} ***\n\n${advice(crop)}\n\n`)
      .join("");

  test.each([
    ["html", html],
    ["plain", text],
    ["plain", (n) => text(n).replace(/\*\*\* | \*\*\*/g, "")],
  ])("splits its sender's %s issues from then on, and no other's", async (type, body) => {
    expect(await splitter()(mail(body(1), undefined, type))).toEqual(["Frost is coming"]);
    const { news } = feedOf(ITEM);
    expect([await news(mail(body(1), undefined, type)), await news(mail(body(2), undefined, type))]).toEqual([
      crops(1),
      crops(2),
    ]);
    expect(await news(mail(body(3), "other@example.net", type))).toEqual(["Frost is coming"]);
  });

  test("is written by add with its look, which works where its title was never seen", async () => {
    const home = makeHome("", { "saved.eml": mail(html(1)) });
    await home.cli(["add", "saved.eml", "--id", "b", "--example", "Carrots 1"]);
    const [item] = /<item.*<\/item>/s.exec(home.read("config/b.xml"));
    expect(await feedOf(item).news(mail(html(2)))).toEqual(crops(2));
    const { stderr } = await home.cli(["add", "saved.eml", "--example", "Turnips"]);
    expect(stderr).toContain('"Turnips"');
  });

  test("and a <not> drops its like, or itself alone where it looks like a story", async () => {
    const links = (n) =>
      `<h1>Shop</h1><ul>${["A tool for the garden", "A book about old tides"].map((title, at) => `<li><a href="https://example.com/shop/${n}${at}">${title} ${n}</a></li>`).join("")}</ul>`;
    expect(await splitter()(mail(issue(1) + links(1)))).toHaveLength(6);
    const { news } = feedOf(`<item><not>A tool for the garden 1</not><not>${titlesOf(1)[0]}</not></item>`);
    expect([await news(mail(issue(1) + links(1))), await news(mail(issue(2) + links(2)))]).toEqual([
      titlesOf(1).slice(1),
      titlesOf(2),
    ]);
  });
});

test("--explain says why a mail stayed whole, and why a block was left out", async () => {
  const { home, news } = feedOf(AUTO);
  await news(mail(issue(1, story("Sleep better tonight (Sponsor)", "Try it.", "ad"))));
  expect((await home.cli("preview f --explain")).stdout).toMatch(
    /left out "Sleep better tonight \(Sponsor\)": it is marked as a sponsor's/,
  );
  await news(mail("<p>Only a few words.</p>"));
  expect((await home.cli("preview f --explain")).stdout).toContain("stays whole");
});

describe("a sender who also writes essays", () => {
  const paragraph = `<p>${"The harbour was dredged in winter, and the harbour board paid for the dredging. ".repeat(3)}</p>`;
  const sections = ["Where the silt comes from", "What the board has tried", "Who pays for it all"];
  const essay = `<h1>Frost is coming</h1>${sections.map((title) => `<h2>${title}</h2>${paragraph.repeat(3)}`).join("")}`;

  test("has them stay whole, although their headings look like the example", async () => {
    const news = splitter({ examples: [`${HEADLINES[1]} 1`] });
    expect([await news(mail(issue(1))), await news(mail(essay))]).toEqual([titlesOf(1), ["Frost is coming"]]);
  });

  test("is never split under <whole>, which leaves the others alone", async () => {
    const { news } = feedOf("<item><whole> Post@Example.com </whole></item>");
    expect(await news(mail(issue(1)))).toEqual(["Frost is coming"]);
    expect(await news(mail(issue(2), "other@example.net"))).toEqual(titlesOf(2));
  });
});

describe("an example works on its own issue", () => {
  const text = "The council met on Monday and heard from everyone who had asked to speak, which took until midnight.";
  const [A, B, C] = HEADLINES;
  const rule = "\n\n--------------------\n\n";
  test.each([
    [
      "entries between rules",
      "plain",
      [A, B, C].map((title, n) => `${title}\nHarbour Ltd\nLeeds\nView: https://example.com/j/${n}`).join(rule),
    ],
    [
      "bullets that wrap",
      "plain",
      [A, B, C].map((title) => `* ${title.replace(/ (\S+)$/, "\n  $1")}\n\n${text}\n\n- end -`).join("\n\n"),
    ],
    ["lines that nothing sets off", "html", [A, B, C].map((title) => `<p>${title}<br>${text}</p>`).join("")],
    [
      "headings in two tags",
      "html",
      [A, B, C]
        .map((title, n) => `<${n ? "h3" : "p"} style="font-size:26px">${title}</${n ? "h3" : "p"}><p>${text}</p>`)
        .join(""),
    ],
  ])("with %s", async (_, type, body) => {
    const news = splitter({ examples: [B] });
    expect(await news(mail(body, undefined, type))).toEqual([A, B, C].sort());
  });

  test("and a second adds its like to the first's", async () => {
    const body = `<h2>${A}</h2><p>${text}</p><h2>${B}</h2><p>${text}</p><p><b>Lost cat</b></p><p>${text}</p><p><b>Found dog</b></p><p>${text}</p>`;
    const news = splitter({ examples: [A, "Lost cat"] });
    expect(await news(mail(body))).toEqual([A, B, "Lost cat", "Found dog"].sort());
  });
});

describe("a <not> among stories of its own type", () => {
  const job = (title, attributes = "") =>
    story(title, "Apply by Friday.", title.length).replace("<h2>", `<h2 ${attributes}>`);
  test.each([
    ["colour", (title) => job(title, 'style="color:#080"'), ""],
    ["class", (title) => job(title, 'class="vacancy"'), ""],
    ["section", job, "<h1>Jobs</h1>"],
  ])("takes its like by their %s, also in the next issue", async (_, set, heading) => {
    const jobs = (n) => heading + set(`Deck hand wanted ${n}`) + set(`A cook for the ferry ${n}`);
    const news = splitter({ nots: ["Deck hand wanted 1"] });
    expect([await news(mail(issue(1) + jobs(1))), await news(mail(issue(2) + jobs(2)))]).toEqual([
      titlesOf(1),
      titlesOf(2),
    ]);
  });

  test("joins the story above if it has no link, so that its text stays", async () => {
    const { news, home } = feedOf("<item><not>Why it matters</not></item>");
    const more = `<h2>Why it matters</h2><p>${"Every fare pays for the pier. ".repeat(5)}</p>`;
    expect(await news(mail(issue(1, more)))).toEqual(titlesOf(1));
    expect(home.read("feeds/f.xml")).toContain("Every fare pays for the pier.");
  });
});

describe("an issue reads as an article", () => {
  const prose = `<p>${"The water rises twice a day, and in winter it comes over the quay. ".repeat(4)}</p>`;
  const tracked = (label, n) => `<a href="https://click.example.com/c/x7Kq${n}Zp4mW9tb${label.length}">${label}</a>`;
  const pageOf = (home, { link }) => home.read(`feeds/f/${link.split("/").at(-1)}`);

  test("without its title a second time, whose link goes to the page's heading", async () => {
    const { news, home } = feedOf("");
    await news(mail(`<h1><a href="https://example.com/p/frost">Frost is coming</a></h1>${prose}`));
    const [item] = home.items();
    expect(item.description).toMatch(/^<p>The water rises/);
    expect(pageOf(home, item)).toContain('<a href="https://example.com/p/frost">Frost is coming</a></h1>');
  });

  test("without the bars of buttons that the last issue had too, in any language", async () => {
    const { news, home } = feedOf("");
    const body = (n, words) =>
      `<p>${tracked("Tilaa", n)} | ${tracked("Lue selaimessa", n)}</p>${prose}<p>${words} ${tracked("Lähde", n)}</p><p>${tracked("Hyvä", n)}</p><p>${tracked("Huono", n)}</p>`;
    await news(mail(body(1, "So it was.")));
    await news(mail(body(2, "So it is.")));
    const { description } = home.items().find((item) => item.description.includes("So it is."));
    expect(description).toContain("Lähde");
    expect(description).not.toMatch(/Tilaa|selaimessa|Hyvä|Huono/);
  });

  test("without a sentence whose link is gone", async () => {
    const { news, home } = feedOf("");
    await news(mail(`${prose}<p>Sent by the Harbour Board. Click here to unsubscribe.</p>`));
    expect(home.items()[0].description).toMatch(/Harbour Board\.\s*<\/p>$/);
  });

  test("on a page that leads to its sender's other issues and own feed", async () => {
    const home = makeHome('<feed id="f" split="sender"><file path="../issue.eml"/></feed>');
    for (const [day, from] of [
      [3, "a"],
      [2, "b"],
      [1, "a"],
      [5, "a"],
    ]) {
      home.write(
        "issue.eml",
        `Date: ${day} Mar 2024 10:00 +0000\r\n${mail(`<p>Day ${day}</p>`, `${from}@example.com`)}`,
      );
      await home.refresh();
    }
    const [fifth, third, second, first] = home.items().sort((a, b) => b.description.localeCompare(a.description));
    const way = (item, rel) => new RegExp(`rel="${rel}" href="([^"]+)"`).exec(pageOf(home, item))?.[1];
    const file = ({ link }) => link.split("/").at(-1);
    expect([way(third, "prev"), way(third, "next"), way(first, "next")]).toEqual([first, fifth, third].map(file));
    expect([way(first, "prev"), way(second, "next"), way(fifth, "next")]).toEqual([undefined, undefined, undefined]);
    expect(pageOf(home, second)).toContain('href="../f/by/b-example-com.html"');
  });
});

test("a <not> that names a section takes the stories under it", async () => {
  const letters = `<h1>Letters</h1>${story("A word on the fares", "Too high.", "l1")}${story("In praise of the crew", "Well done.", "l2")}`;
  expect(await splitter({ nots: ["Letters"] })(mail(issue(1) + letters))).toEqual(titlesOf(1));
});

test("an essay stays whole above its reading list, and after its sender's digest", async () => {
  const prose = (word) =>
    `<p>${`Walking without a map teaches ${word}, and the walker learns the lanes by their hedges. `.repeat(2)}</p>`;
  const sections = ["The first wrong turn", "What the hedges say", "Finding the way home"].map(
    (title) => `<h2>${title}</h2>${prose("patience").repeat(3)}`,
  );
  const list = HEADLINES.map(
    (title, n) => `<li><a href="https://example.net/${n}">${title}</a>: worth an evening.</li>`,
  );
  const news = splitter();
  await news(mail(issue(1)));
  expect(
    await news(mail(`${prose("much")}${sections.join("")}<h2>Further reading</h2><ul>${list.join("")}</ul>`)),
  ).toEqual(["Frost is coming"]);
});

test("a sentence that says more than where to click loses only its private link", async () => {
  const { news, home } = feedOf("");
  await news(
    mail('<p>Your rent is due on 5 May: <a href="https://example.com/login?token=abc123def456ghi">click here</a>.</p>'),
  );
  expect(home.items()[0].description).toBe("<p>Your rent is due on 5 May: click here.</p>");
});
