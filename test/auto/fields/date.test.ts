import { describe, expect, test } from "vitest";
import { readDates } from "../../../src/dates/index.ts";
import { scrape } from "../../../src/index.ts";
import { infer, list } from "./lists.ts";

const now = Date.parse("2024-03-10T12:00:00Z");
const LINK = "<a href=/p/{n}>TITLE</a>";

function days(html: string, language = "en") {
  const written = infer(html, { language }).map(({ date }) => (date ? { text: date } : undefined));
  return readDates(written, { language, timezone: "UTC", now }).map((date) => date?.iso.slice(0, 10));
}
const daysOf = (inner: string, language?: string) => days(list(`<div class=i>${inner}</div>`), language);

describe("the date of publication", () => {
  test.each([
    `${LINK}<time datetime=2024-03-0{n}>last week</time>`,
    `${LINK}<time datetime="">{n} March 2024</time>`,
    `${LINK}<meta itemprop=datePublished content=2024-03-0{n}>`,
    `${LINK}<span title="2024-03-0{n}T10:00:00 1709287200">2 years ago</span>`,
    `${LINK}<span title="2024-03-0{n} 10:00"><time>10:00</time></span>`,
    `${LINK} Posted by Ann Lee in Local News on March {n}, 2024 with 12 comments`,
    `${LINK}<p>Updated: 9 March 2024 | Published: {n} March 2024</p>`,
    `${LINK}<time class=updated datetime=2024-03-09></time><span>{n} March 2024</span>`,
    `${LINK}<p>Deadline: 30 April 2024</p><p>{n} March 2024</p>`,
    `<h3><a href=/p/{n}>Minutes of 1{n} January 2024</a></h3><small>03/0{n}/2024</small>`,
    `<a href=/p/{n}>Windows 1{n}</a> <span>March {n}, 2024</span>`,
    `<div><div>0{n}</div><div>Mar</div></div>${LINK}`,
    `<div><p>Mar</p><p>{n}</p><p>2024</p></div>${LINK}`,
    `<span>{n}<sup>th</sup></span><span>March</span><span>2024</span>${LINK}`,
    `${LINK}<span>[03-0{n}]</span>`,
    `${LINK}<p>LYON, March {n}, 2024 — ${"The council met and talked for long. ".repeat(8)}</p>`,
    `<a href=/2024/03/0{n}/post>TITLE</a>`,
    `${LINK} ${"and so on ".repeat(20)}<span>{n} March 2024</span> ${"<i>tagged</i> ".repeat(12)}`,
    `${LINK}${"<p>Text</p>".repeat(30)}<p class=date>{n} March 2024</p>${"<p>More</p>".repeat(9)}`,
    `<a href=/p/{n}>2024-03-0{n}: TITLE</a>`,
  ])("%s", (inner) => expect(daysOf(inner)).toEqual(["2024-03-01", "2024-03-02", "2024-03-03"]));

  test("an age", () => {
    const expected = ["2024-03-09", "2024-03-08", "2024-03-07"];
    expect(daysOf(`${LINK}<p>12 points by ann {n} days ago | hide | 3 comments</p>`)).toEqual(expected);
    expect(daysOf(`${LINK}<span class=age>{n}d</span>`)).toEqual(expected);
    expect(daysOf(`${LINK}<p>Ann · vor {n} Tagen</p>`, "de")).toEqual(expected);
  });

  test("a bare time, where other members have a day", () => {
    const row = (when: string) => `<li class=i><a href="/${when}">Post</a><span>${when}</span></li>`;
    expect(days(row("09:15") + row("2024-03-01"))).toEqual(["2024-03-10", "2024-03-01"]);
  });

  test("a table's column of publication, whichever comes first", () => {
    const rows = list(`<tr class=i><td>${LINK}<td>2024-04-3{n}<td>2024-03-0{n}</tr>`.replace("3{n}", "1{n}"));
    const html = rows.replace("<table>", "<table><thead><tr><th>Post<th>Deadline<th>Published</thead>");
    expect(days(html)).toEqual(["2024-03-01", "2024-03-02", "2024-03-03"]);
  });
});

describe("what only resembles it", () => {
  test.each([
    `${LINK}<span>1{n}:30</span>`,
    `${LINK}<span>4{n}m</span>`,
    `${LINK}<time class=duration>1{n}:30</time>`,
    `${LINK}<span>v2.1{n}.10</span> <span>4/5</span> <span>1{n}.05</span> <span>170000000{n}</span>`,
    `${LINK}<p>The war began on {n} September 1939 and changed the town for good, as this book shows.</p>`,
    `${LINK}<p>I moved here {n} years ago and have not looked back since then.</p>`,
    `${LINK}<p>Order today</p>`,
    `${LINK}<p>Today we are opening room {n}.</p>`,
    `${LINK}<p>Free delivery by March 1{n}</p>`,
    `<a href=/p/{n}>What happened on {n} May 1968 in Paris</a>`,
    `<a href=/p/{n}>Yesterday</a>`,
    `<a href=https://other.test/2020/01/0{n}/post>TITLE</a>`,
  ])("%s", (inner) => expect(daysOf(inner)).toEqual([undefined, undefined, undefined]));
});

describe("headings above the items", () => {
  const item = (text = "") => `<li class=i>${text} <a href=/p>Post</a></li>`;

  test("give the day", () => {
    const html = `<h2>2 March 2024</h2><h3>Sport</h3><ul>${item()}${item("09:00")}</ul><h2>1 March 2024</h2><ul>${item()}</ul>`;
    expect(days(html)).toEqual(["2024-03-02", "2024-03-02", "2024-03-01"]);
  });

  test("give the year", async () => {
    const page = `<h2>2022</h2><ul>${item("Dec 30")}</ul><h2>June 2019</h2><ul>${item("Jun 5").replace("/p", "/q")}</ul>`;
    const items = await scrape({ page }, { definition: '<item css=".i"/>', timezone: "UTC" });
    expect(items.map(({ date }) => date?.slice(0, 10))).toEqual(["2022-12-30", "2019-06-05"]);
  });

  test("do not include the masthead's date", () => {
    expect(days(`<div>Sunday, 10 March 2024</div><ul>${item()}${item()}</ul>`)).toEqual([undefined, undefined]);
  });
});

test("a line that ends in a date and a colon dates the items below it", () => {
  const day = (n: number) => `<p>Printed in the town's gazette of ${n} May 2024:</p><ul><li class=i>Notice ${n}</ul>`;
  expect(infer(day(9) + day(2)).map(({ date }) => date)).toEqual(["9 May 2024", "2 May 2024"]);
});

test.each([
  ["example.org", true],
  ["example.org.au", false],
  ["other.example", false],
])("the day in an address on %s dates the item: %s", (host, isOwn) => {
  const items = infer(list(`<li class="i"><a href="https://${host}/2019/03/0{n}/story-{n}">TITLE</a></li>`));
  expect(items.map(({ date }) => date !== undefined)).toEqual([isOwn, isOwn, isOwn]);
});

test.each([
  ["a heading", "<h2>March 2019</h2>", "/p/{n}", "{n} Mar", ""],
  ["its link", "", "/2019/03/0{n}/post", "{n} Mar", ""],
  ["a heading, with a format", "<h2>2019</h2>", "/p/{n}", "0{n}/03", ' format="dd/MM"'],
])("a date that a field names takes its year from %s", async (_, heading, link, day, format) => {
  const page = `${heading}<ul>${list(`<li><a href="${link}">TITLE</a> <i>${day}</i></li>`)}</ul>`;
  const definition = `<item css="li"><field name="date" css="i"${format}/></item>`;
  const items = await scrape({ page, url: "https://example.org/" }, { definition });
  expect(items.map(({ date }) => date.slice(0, 10))).toEqual(["2019-03-01", "2019-03-02", "2019-03-03"]);
});
