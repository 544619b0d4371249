import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY } from "../../src/base/time.ts";
import { Database } from "../../src/store/database.ts";
import { makeHome, setClock, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { bytesOf, found, tidy, tracesOf } from "../support/stored.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { freePort, listOf } from "../support/web.ts";

const OLD = { title: "Old quokka", link: "/1", text: "A xylophone was seen by the shore" };
const NEW = { title: "New", link: "/2" };

async function daysLater(home, days) {
  setClock(Date.now() + days * DAY);
  // A merge may have been refreshed before its member.
  await home.refresh();
  await home.refresh();
  await tidy(home);
}

describe("an item of a page", () => {
  test("stays by default, and goes at once under a `retain` that it has outlasted", async () => {
    const { home, show, define } = await watchedSite({ attributes: 'keep="1"' });
    await show(NEW, OLD);
    await daysLater(home, 400);
    expect(await found(home, "xylophone")).toEqual([OLD.title]);
    define(ITEM, 'keep="1" retain="365"');
    await daysLater(home, 0);
    expect([await found(home), tracesOf(home, "ylophone"), tracesOf(home, "uokka")]).toEqual([["New"], [], []]);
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
  await home.cli("run");
  await daysLater(home, 5);
  expect([home.read(`feeds/${file}.xml`), await found(home, "quokka")]).toEqual([
    expect.stringContaining("xylophone"),
    [OLD.title],
  ]);

  home.define(table("", others.replace(/id="(\w)">/, 'id="$1" keep="1">')));
  await daysLater(home, 1);
  expect(tracesOf(home, "ylophone")).toEqual([]);
  home.define(table(attributes, others));
  await daysLater(home, 1);
  expect(tracesOf(home, "ylophone")).toEqual([]);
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
  expect([home.has(page), tracesOf(home, "uokka")]).toEqual([false, []]);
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
  expect(home.sql("SELECT stored, bytes FROM feeds WHERE id = 'f'")).toEqual([{ stored: 0, bytes: 0 }]);

  home.define('<feed id="m"><merge/></feed>');
  expect((await home.cli("status")).stdout.match(/reset \w+/g)).toEqual(["reset g"]);
});

test.each(["run", "start"])(
  "`%s` erases under the file's `retain`, but not while the table has a mistake",
  async (command) => {
    const feeds = `<server port="${await freePort()}"/><feed id="f" keep="1"><file path="p.html"/><item css="li"/></feed>`;
    const home = makeHome(feeds, { "config/p.html": listOf(NEW, OLD) });
    setClock(Date.now() - 3 * DAY);
    await home.refresh();
    home.write("config/feeds.xml", `<feeds retain="2">${feeds}<feed id="m"><merg/></feed></feeds>`);
    await home.cli("run");
    expect(await found(home, "quokka")).toHaveLength(1);
    home.write("config/feeds.xml", `<feeds retain="2">${feeds}</feeds>`);
    const program = home.spawn(command);
    await until(() => program.stderr.includes("f: erased 1 item") && home.sql("SELECT wiped FROM upkeep")[0].wiped);
    expect(tracesOf(home, "uokka")).toEqual([]);
  },
);
