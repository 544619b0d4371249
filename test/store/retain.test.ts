import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY } from "../../src/base/time.ts";
import { Database } from "../../src/store/database.ts";
import { makeHome, setClock, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { freePort } from "../support/ports.ts";
import { runAll } from "../support/runs.ts";
import { bytesOf, daysLater, found, tracesOf, weekLater } from "../support/stored.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { listOf, startSite } from "../support/web.ts";

const OLD = { title: "Old quokka", link: "/1", text: "A xylophone was seen by the shore" };
const NEW = { title: "New", link: "/2" };

describe("an item of a page", () => {
  test("stays by default, is hidden at once by a `retain` that it has outlasted, and erased after seven more days of running", async () => {
    const { home, show, define } = await watchedSite({ attributes: 'keep="1"' });
    await show(NEW, OLD);
    await daysLater(home, 400);
    expect(await found(home, "xylophone")).toEqual([OLD.title]);
    define(ITEM, 'keep="1" retain="365"');
    await daysLater(home, 0);
    expect([await found(home), home.titles("status")]).toEqual([["New"], ["f hides 1 item"]]);
    // Neither many runs on one day nor a long pause count for more than a day.
    for (const days of [0, 0, 1, 1, 300, 1, 1, 1, 0]) await daysLater(home, days);
    expect(tracesOf(home, "xylophone")).not.toEqual([]);
    await daysLater(home, 1);
    expect([await found(home), tracesOf(home, "ylophone"), tracesOf(home, "uokka")]).toEqual([["New"], [], []]);
  });

  test.each([
    ["a digit that is missing", 'retain="36"', 0],
    ["a clock that is ahead", 'retain="365"', 400],
  ])("that %s hides comes back for good, in a merge too, and is not pushed", async (_, slip, ahead) => {
    const hook = await startSite({ "/": "" });
    const notify = `<notify url="${hook.url}/"/>`;
    const table = (
      retain,
    ) => `<feed id="f" keep="1" ${retain}><file path="p.html" url="https://example.org/"/>${ITEM}${notify}</feed>
      <feed id="m" keep="1"><merge/>${notify}</feed>`;
    const home = makeHome(table('retain="365"'), { "config/p.html": listOf(NEW, OLD) });
    const stored = async () => [await found(home, "quokka"), await found(home, "quokka", { feed: "m" })].flat();
    await daysLater(home, 0);
    await daysLater(home, 50);
    home.define(table(slip));
    await daysLater(home, ahead);
    await daysLater(home, 1);
    expect([await stored(), home.titles("status")]).toEqual([[], ["f hides 1 item"]]);
    home.define(table('retain="365"'));
    await daysLater(home, -ahead);
    await weekLater(home);
    expect([await stored(), hook.requests]).toEqual([[OLD.title, OLD.title], []]);
  });

  test("that expired while a mistaken rule kept it out comes back when the rule goes", async () => {
    const { home, show, define } = await watchedSite({ attributes: 'retain="2"' });
    await show(OLD);
    define(`${ITEM}<exclude>quokka</exclude>`, 'retain="2"');
    await show(NEW);
    await daysLater(home, 3);
    expect(home.titles("status")).toEqual(["f hides 1 item"]);
    define(ITEM, 'retain="2"');
    await weekLater(home);
    expect(home.titles()).toEqual([NEW.title, OLD.title]);
  });

  test("that expires as one does every day is not told of again", async () => {
    const { home, show } = await watchedSite({ attributes: 'keep="1" retain="1"' });
    for (let day = 0; day < 14; day++) {
      await show(`Post-${day}`);
      await daysLater(home, 1);
    }
    expect(home.titles("status")).toEqual(["f hides 1 item"]);
  });

  test("has its days counted from when it last left the file", async () => {
    const { home, show, define } = await watchedSite({ attributes: 'keep="1" retain="10"' });
    await show(NEW, OLD);
    define(ITEM, 'keep="2" retain="10"');
    await daysLater(home, 50);
    define(ITEM, 'keep="1" retain="10"');
    await daysLater(home, 50);
    await daysLater(home, 9);
    expect(await found(home, "quokka")).toHaveLength(1);
    await daysLater(home, 2);
    expect(await found(home, "quokka")).toEqual([]);
  });

  test.each([
    [
      "a link",
      { ...OLD, date: "2024-03-01" },
      [{ date: "2024-03-04" }, { text: "A xylophone, edited", date: "2024-03-04" }],
    ],
    ["no link", { ...OLD, link: "" }, [{ text: `${OLD.text} <span>3 comments</span>` }]],
    ["an id", { ...OLD, id: "7" }, [{ title: "Quokka again", link: "/other" }]],
  ])("with %s never comes again, nor does its text", async (_, old, edits) => {
    const { home, show, define } = await watchedSite({ attributes: 'keep="1" retain="1"' });
    await show(NEW, old);
    await daysLater(home, 2);
    await weekLater(home);
    define('<item css="ul > li"><field name="id" attribute="data-id"/></item><keyword>New</keyword>', 'keep="50"');
    for (const posts of [[old], [], [old], ...edits.map((edit) => [{ ...old, ...edit }])]) {
      expect(await show(NEW, ...posts)).toContain("0 new, 1 item");
      expect([await found(home), tracesOf(home, "ylophone"), tracesOf(home, "uokka")]).toEqual([["New"], [], []]);
    }
  });

  test("that the rules keep out can still become news while its page shows it", async () => {
    const body = '<item css="li"><field name="price" css="p"/></item><include field="price" below="40"/>';
    const { home, show } = await watchedSite({ body, attributes: 'retain="1"' });
    await show(
      { title: "Lamp", text: "$50" },
      { title: "Walrus", link: "/w", text: "$90" },
      { title: "Rug", text: "$80" },
    );
    await show({ title: "Lamp", text: "$50" }, { title: "Rug", text: "$80" });
    await daysLater(home, 5);
    await weekLater(home);
    await show({ title: "Lamp", text: "$30" }, { title: "Rug", text: "$80" });
    expect([home.titles(), tracesOf(home, "walrus")]).toEqual([["Lamp"], []]);
  });

  test("whose fields are watched still tells what they were", async () => {
    const body = '<item css="li"><field name="price" css="p"/></item>';
    const { home, show } = await watchedSite({ body, attributes: 'keep="1" retain="1" changes="price"' });
    await show(NEW, { title: "Lamp", text: "$50" });
    await daysLater(home, 5);
    await show(NEW, { title: "Lamp", text: "$30" });
    expect(JSON.stringify(home.items())).toContain("$50");
  });
});

test.each([
  ["a part's", 'split="category"', "", "f/by/rare"],
  ["a merge's", "", '<feed id="m"><merge feeds="f"/></feed>', "m"],
  [
    "a merge of a merge's",
    "",
    '<feed id="m" keep="1"><merge feeds="f"/></feed><feed id="n"><merge feeds="m"/></feed>',
    "n",
  ],
])("what is in %s file stays until it has left that too", async (_, attributes, others, file) => {
  const table = (more, rest) =>
    `<feed id="f" keep="1" retain="1" ${more}><file path="p.html" url="https://example.org/"/>
     <item css="li"><field name="category" css="b"/></item></feed>${rest}`;
  const page = listOf({ ...NEW, text: "<b>usual</b>" }, { ...OLD, text: `${OLD.text} <b>rare</b>` });
  const home = makeHome(table(attributes, others), { "config/p.html": page });
  await runAll(home);
  await daysLater(home, 5);
  expect([home.read(`feeds/${file}.xml`), await found(home, "quokka")]).toEqual([
    expect.stringContaining("xylophone"),
    [OLD.title],
  ]);

  home.define(table("", others.replace(/id="(\w)">/, 'id="$1" keep="1">')));
  await daysLater(home, 1);
  await weekLater(home);
  expect(tracesOf(home, "ylophone")).toEqual([]);
  home.define(table(attributes, others));
  await daysLater(home, 1);
  expect(tracesOf(home, "ylophone")).toEqual([]);
});

test("what a merge has had does not come again from another member when the first one's expires", async () => {
  const member = (id, more = "") =>
    `<feed id="${id}" ${more}><file path="${id}.html" url="https://example.org/"/>${ITEM}</feed>`;
  const table = (keep) =>
    `${member("a", 'keep="1" retain="1"')}${member("b")}<feed id="m" keep="${keep}"><merge/></feed>`;
  const home = makeHome(table(1), { "config/a.html": listOf(NEW, OLD), "config/b.html": listOf(NEW) });
  await daysLater(home, 0);
  home.write("config/b.html", listOf(OLD, NEW));
  await daysLater(home, 0);
  await daysLater(home, 3);
  await daysLater(home, 1);
  expect(home.titles("m")).toEqual(["New"]);
  await weekLater(home);
  home.define(table(9).replace("<merge/>", "<merge/><keyword>New</keyword>"));
  await home.refresh();
  expect(home.titles("m")).toEqual(["New"]);
});

function mailWithFile(subject, headers = {}) {
  const file = randomBytes(500_000).toString("base64").replace(/.{76}/g, "$&\n");
  const text = `--b\nContent-Type: text/html\n\n<h2>On the ${subject}</h2><p>First.</p><h2>More ${subject}</h2><p>Second.</p>\n--b
Content-Type: application/pdf\nContent-Disposition: attachment; filename=a.pdf\nContent-Transfer-Encoding: base64\n\n${file}\n--b--`;
  return mailOf({ subject, text, "Content-Type": "multipart/mixed; boundary=b", ...headers });
}

test("a mail goes with its page and files, and is not taken in again, though another with its Message-ID is", async () => {
  const id = { "Message-ID": "<same@example.org>" };
  const old = mailWithFile("Quokka", { ...id, Date: "1 Mar 2024 10:00 +0000" });
  const home = makeHome('<feed id="f" keep="1" retain="7"><file path="m.eml"/></feed>', { "config/m.eml": old });
  await home.refresh();
  const page = `feeds${new URL(home.items()[0].link).pathname}`;
  home.write("config/m.eml", mailWithFile("Walrus"));
  await daysLater(home, 1);
  await daysLater(home, 5);
  const before = bytesOf(home);
  expect(home.has(page)).toBe(true);
  await daysLater(home, 3);
  expect(home.has(page)).toBe(false);
  await weekLater(home);
  expect(tracesOf(home, "uokka")).toEqual([]);
  expect(before - bytesOf(home)).toBeGreaterThan(950_000);
  expect(readdirSync(join(home.feeds, "f")).map(extname).sort()).toEqual([".html", ".pdf"]);

  home.write("config/m.eml", old);
  for (const patterns of ["", '<item css="h2"/>']) {
    home.define(`<feed id="f"><file path="m.eml"/>${patterns}</feed>`);
    expect([await home.refresh(), tracesOf(home, "uokka")]).toEqual([expect.stringContaining("0 new, 1 item"), []]);
  }
  home.write("config/m.eml", mailWithFile("Badger", id));
  expect(await home.refresh()).toContain("2 new");
});

test("reset leaves no trace, in a merge or while the database is open elsewhere, and status shows the space", async () => {
  const home = makeHome(
    '<feed id="f" split="sender"><file path="m.eml"/></feed><feed id="g"><file path="p.html"/><item css="li"/></feed><feed id="m"><merge/></feed>',
    {
      "config/m.eml": mailWithFile("Quokka", { From: "Quokka <news@quokka.example>" }),
      "config/p.html": listOf("Stays"),
    },
  );
  await home.cli("run");
  const sizes = async () => JSON.parse((await home.cli("status --json")).stdout).map(({ bytes }) => bytes);
  const [mail, page] = await sizes();
  expect([Math.round(mail / 1e5), Math.round(page / 1e5)]).toEqual([10, 0]);
  expect((await home.cli("status")).stdout).toMatch(/^f +1 +1\.0 MB /m);

  const other = new Database(home.data);
  onTestFinished(() => other.close());
  const before = bytesOf(home);
  expect((await home.cli("reset f")).status).toBe(0);
  expect([tracesOf(home, "uokka"), await found(home)]).toEqual([[], ["Stays"]]);
  expect(before - bytesOf(home)).toBeGreaterThan(900_000);
  expect(home.sql("SELECT key FROM keys WHERE item NOT IN (SELECT id FROM items)")).toEqual([]);

  home.define('<feed id="m"><merge/></feed>');
  expect((await home.cli("status")).stdout.match(/reset \w+/g)).toEqual(["reset g"]);
});

test.each(["run", "start"])(
  "`%s` erases under the file's `retain`, but not while the config has a mistake",
  async (command) => {
    const feeds = `<server port="${await freePort()}"/><feed id="f" keep="1"><file path="p.html"/><item css="li"/></feed>`;
    const home = makeHome(feeds, { "config/p.html": listOf(NEW, OLD) });
    setClock(Date.now() - 3 * DAY);
    await home.refresh();
    home.write("config/feeds.xml", `<feeds retain="2">${feeds}<feed id="m"><merg/></feed></feeds>`);
    await home.cli("run");
    expect(await found(home, "quokka")).toHaveLength(1);
    home.write("config/feeds.xml", `<feeds retain="2">${feeds}</feeds>`);
    await daysLater(home, 3);
    expect([await found(home, "quokka"), tracesOf(home, "uokka")]).toEqual([[], ["data/infoscraper.db"]]);
    home.sql("UPDATE upkeep SET days = days + 7");
    const program = home.spawn(command);
    await until(
      () => program.stderr.includes("f: erased 1 hidden item") && home.sql("SELECT wiped FROM upkeep")[0].wiped,
    );
    expect(tracesOf(home, "uokka")).toEqual([]);
  },
);
