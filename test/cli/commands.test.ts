import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN, itemsOf, makeHome, ROOT } from "../support/home.ts";
import { forwardOf, mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { ITEM } from "../support/watched-site.ts";
import { listOf, startSite } from "../support/web.ts";

const FILES = { "config/p.html": listOf("A", "B") };
const FEED = `<feed id="f"><file path="p.html" url="https://example.org/"/>${ITEM}<exclude>B</exclude></feed>`;
const json = async (home, command) => JSON.parse((await home.cli(command)).stdout);

describe("a saved mail", () => {
  const MAIL = "From: news@example.org\nSubject: Harbour news\n\nThe ferry is back.\n";
  const inPublic = (name) =>
    makeHome(`<server host="0.0.0.0"/><feed id="f"><file path="${name}"/><watch/></feed>`, {
      [`config/${name}`]: MAIL,
    });

  test.each(["saved", "saved.txt", "saved.html"])("named %s is shown, but never published", async (name) => {
    const home = inPublic(name);
    expect(await home.refresh()).toContain(`${name}: it is a mail. Give it a name that ends in .eml`);
    expect(home.titles()).toEqual([]);
    expect(await json(home, `preview config/${name} --json`)).toMatchObject([{ title: "Harbour news" }]);
  });

  test.each(["add config/saved.txt --watch", "add - --url https://example.org/"])(
    "is refused by %s",
    async (command) => {
      const { status, stderr } = await inPublic("saved.txt").program(command, { input: MAIL });
      expect([status, stderr]).toEqual([2, expect.stringContaining("ends in .eml")]);
    },
  );

  test("named .EML has a public server ask for a token, which only the log suggests", async () => {
    const home = inPublic("saved.EML");
    const [, token] = /Add token="(\w{32})"/.exec((await home.cli("run")).stderr);
    expect(home.published()).toContain("your mail or logins. Add the token that");
    expect(home.published()).not.toContain(token);
  });
});

test("init makes a home whose examples work offline, and never overwrites", async () => {
  const home = makeHome();
  await home.cli("init");
  expect((await home.program("run")).status).toBe(0);
  expect(home.titles("blog")[0]).toBe("★ A weather station on one battery");
  expect(home.items("comic")).toMatchObject([{ title: "The chase", description: expect.stringContaining("<img") }]);
  expect(home.items("weekly").map(({ categories }) => categories[0])).toEqual([
    "Software",
    "Software",
    "Hardware",
    "Holidays",
  ]);
  expect(statSync(`${home.data}/infoscraper.db`).mode & 0o077).toBe(0);

  home.write("config/examples.xml", "mine");
  await home.cli("init");
  expect(home.read("config/examples.xml")).toBe("mine");
});

test("init's next command can be pasted into a shell", async () => {
  const home = makeHome();
  const { stdout } = await home.cli(["init", "--home", "Pat's feeds"]);
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${stdout.split("Next: ")[1]}`]).toString();
  expect(words).toBe(`infoscraper\nstart\n--home\n${home.root}/Pat's feeds\n`);
});

test("every command has --help", async () => {
  const home = makeHome();
  const commands = (await home.cli("--help")).stdout.split("Commands:")[1].match(/(?<=^ {2})(?!help)[a-z]+/gm);
  expect(commands).toEqual(expect.arrayContaining(["start", "preview", "tags"]));
  for (const command of commands)
    expect(await home.cli(`${command} --help`)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`infoscraper ${command}`),
    });
});

test.each([
  ["check", FEED, 0, ""],
  ["check", "<fed/>", 2, "config/feeds.xml:2:1"],
  ["run", `${FEED}<feed id="g"/>`, 2, "f: 1 new"],
  ["run", `${FEED}<feed id="g"><file path="gone"/></feed>`, 1, "g: failed"],
  ["run f", `${FEED}<feed id="g"><file path="gone"/></feed>`, 0, "f: 1 new"],
  ["run ff", FEED, 2, 'Did you mean "f"'],
  ["preview gone.html", FEED, 2, "no file gone.html"],
  ["rnu", FEED, 2, "Did you mean run"],
  ["run --home elsewhere", FEED, 2, "infoscraper init"],
])("%s on %s ends with %i", async (command, feeds, status, message) => {
  expect(await makeHome(feeds, FILES).cli(command)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test("check and --explain point out a misspelt field, and the feed still runs", async () => {
  const home = makeHome(
    '<feed id="f"><file path="p.html"/><item css="li">\n<field name="titel" css="a"/></item></feed>',
    FILES,
  );
  const hint =
    'config/feeds.xml:3:1  The field "titel" does not reach the feed, and nothing reads it. Did you mean "title"?\n';
  expect(await home.cli("check")).toMatchObject({ status: 0, stdout: "1 feed, no mistakes.\n", stderr: hint });
  expect(await home.cli("preview f --explain")).toMatchObject({ status: 0, stdout: expect.stringContaining(hint) });
});

test("the home folder is --home, else INFOSCRAPER_HOME", async () => {
  const [here, named] = [makeHome("<fed/>"), makeHome(FEED)];
  expect((await here.cli("check", { env: { INFOSCRAPER_HOME: named.root } })).status).toBe(0);
  expect((await here.cli(`check --home ${named.root}`, { env: { INFOSCRAPER_HOME: here.root } })).status).toBe(0);
});

test("run shows progress on a terminal", () => {
  const home = makeHome(FEED, FILES);
  const onTerminal = "import pty, sys; pty.spawn(sys.argv[1:])";
  expect(
    execFileSync("python3", ["-c", onTerminal, process.execPath, BIN, "run"], { cwd: home.root }).toString(),
  ).toContain("0 of 1 feed refreshed");
});

test("status tells of each feed, and reset forgets its items", async () => {
  const home = makeHome(FEED, FILES);
  const url = "http://127.0.0.1:8480/f.xml";
  expect(await json(home, "status --json")).toEqual([
    { id: "f", url, items: 0, bytes: 0, lastRun: null, nextRun: null, error: null, private: false },
  ]);
  await home.cli("run");
  expect(await json(home, "status --json")).toEqual([
    {
      bytes: expect.any(Number),
      id: "f",
      url,
      private: false,
      items: 1,
      lastRun: expect.stringMatching(/Z$/),
      nextRun: expect.stringMatching(/:00.000Z$/),
      error: null,
    },
  ]);

  expect((await home.cli("reset f")).stdout).toContain("forgot 2 items");
  expect(home.titles()).toEqual([]);
  home.write("config/p.html", listOf("C"));
  await home.cli("run");
  expect(home.titles()).toEqual(["C"]);
});

describe("preview", () => {
  test("shows items in three forms, explains them, and stores nothing", async () => {
    const home = makeHome(FEED, FILES);
    expect(await json(home, "preview f --json --explain")).toEqual([
      { title: "A", link: "https://example.org/posts/A" },
    ]);
    expect(itemsOf((await home.cli("preview f --rss")).stdout)).toMatchObject([{ title: "A" }]);
    const { stdout } = await home.cli("preview f --explain");
    expect(stdout).toMatch(
      /<item css="li"> \(config\/feeds.xml:2\): 2 matches.*<field name="id">.*no match.*dropped "B": <exclude> "B"/s,
    );
    expect(readdirSync(home.root)).toEqual(["config"]);
  });

  test("takes a feed before a file of the same name, and else the file", async () => {
    const home = makeHome(FEED, { ...FILES, f: listOf("X"), g: mailOf({ subject: "Saved" }) });
    expect(await json(home, "preview f --json")).toMatchObject([{ title: "A" }]);
    expect(await json(home, "preview g --json")).toMatchObject([{ title: "Saved" }]);
  });

  test("takes other input for a feed, or a source without one", async () => {
    const home = makeHome(FEED, { "other.html": listOf("Z") });
    expect(await json(home, "preview f --input other.html --json")).toMatchObject([
      { link: "https://example.org/posts/Z" },
    ]);
    const piped = await home.program("preview - --json", { input: mailOf({ subject: "Piped" }) });
    expect(JSON.parse(piped.stdout)).toMatchObject([{ title: "Piped" }]);
    expect(
      await json(home, ["preview", `${ROOT}/config/examples/blog.html`, "--url", "https://b.example/", "--json"]),
    ).toHaveLength(3);
  });
});

describe("add and detect", () => {
  const list = (name, count) =>
    `<ul class="${name}">${Array.from({ length: count }, (_, n) => `<li><h2><a href="/${name}/${n}">The ${name} piece number ${n}</a></h2><img src="/${n}.png"></li>`).join("")}</ul>`;
  const PAGE = `<link rel="alternate" type="application/rss+xml" href="/rss"><main>${list("news", 6)}</main><aside>${list("events", 3)}</aside>`;

  test("add writes a definition that runs, and never overwrites one", async () => {
    const [site, home] = [await startSite({ "*": PAGE }), makeHome()];
    const { stdout } = await home.cli(`add ${site.url}/?a=1&b=2 --id f`);
    expect(stdout).toMatch(/already has a feed: \S+\/rss.*The news piece number 0.*http:\/\/127.0.0.1:8480\/f.xml/s);
    const definition = home.read("config/f.xml");
    expect((await home.cli(`add ${site.url}/ --id f`)).status).toBe(2);
    expect((await home.cli(`add ${site.url}/?a=1&b=2`)).stderr).toContain("reads that page already");
    await home.cli(["add", `${site.url}/`, "--id", "g", "--example", "events piece number 1"]);
    await home.cli("run");
    expect([home.titles("f").length, home.titles("g").length, home.read("config/f.xml")]).toEqual([6, 3, definition]);
  });

  test("add says why a page has no list, and writes nothing", async () => {
    const home = makeHome(undefined, { "login.html": '<h1>Sign in</h1><form><input type="password"></form>' });
    expect(await home.cli("add login.html")).toMatchObject({ status: 1, stderr: expect.stringContaining("login") });
    expect(home.has("config")).toBe(false);
  });

  test("detect lists structures of at least --min members, best first", async () => {
    const home = makeHome(undefined, { "p.html": PAGE });
    const all = await json(home, "detect p.html --url https://example.org/ --json");
    expect(all[0].members[0]).toEqual({
      text: "The news piece number 0",
      links: ["https://example.org/news/0"],
      images: ["https://example.org/0.png"],
    });
    expect(all.map(({ members }) => members.length)).toContain(3);
    expect((await json(home, "detect p.html --min 4 --json")).map(({ members }) => members.length)).not.toContain(3);
  });
});

test("match prints an example's holes", async () => {
  const home = makeHome(undefined, {
    "p.html": "<P>C and <a href=go>Go</a> are great",
    "e.html": "\ufeff<p>$a$ and <a href='$link$'>$b$</a> are great</p>\r\n",
  });
  expect(await json(home, "match p.html e.html --json")).toEqual([{ a: "C", link: "go", b: "Go" }]);
});

test("links resolves every link of pages, and of a feed's articles", async () => {
  const site = await startSite({
    "/rss":
      '<rss><channel><item><link>https://b.example/x/</link><description>&lt;a href="y">Y&lt;/a></description></item></channel></rss>',
  });
  const page =
    '<A\n HREF = "../up">Up</A><a href=//c.example/>Host</a><a href="?q=1&amp;r"><img alt=Query></a><a href="mailto:a@b.example">Mail</a><a href="/top">Top</a><a name=x>No</a>';
  const links = await json(
    makeHome(undefined, { "p.html": page }),
    `links p.html ${site.url}/rss --url https://a.example:8080/d/e/f --json`,
  );
  expect(links.map(Object.values)).toEqual([
    ["Up", "../up", "https://a.example:8080/d/up", "relative", "https://a.example:8080/d/e/f"],
    ["Host", "//c.example/", "https://c.example/", "absolute", expect.any(String)],
    ["Query", "?q=1&r", "https://a.example:8080/d/e/f?q=1&r", "relative", expect.any(String)],
    ["Mail", "mailto:a@b.example", "mailto:a@b.example", "absolute", expect.any(String)],
    ["Top", "/top", "https://a.example:8080/top", "host-relative", expect.any(String)],
    ["Y", "y", "https://b.example/x/y", "relative", "https://b.example/x/"],
  ]);
});

test("a mail that forwards several counts as all of them", async () => {
  const issue = (name) => mailOf({ subject: name, html: listOf(`${name}1`, `${name}2`, `${name}3`) });
  const home = makeHome(undefined, { "m.eml": forwardOf([issue("A"), issue("B")]), "e.html": "<a>$text$</a>" });
  const all = ["A1", "A2", "A3", "B1", "B2", "B3"];
  expect((await json(home, "links m.eml --json")).map(({ text }) => text)).toEqual(all);
  expect((await json(home, "match m.eml e.html --json")).map(({ text }) => text)).toEqual(all);
  expect((await home.cli("tags a m.eml")).stdout.match(/\w+(?=<\/a>)/g)).toEqual(all);
  expect((await home.cli("detect m.eml")).stdout).toMatch(/- A1.*- B1/s);
  expect((await home.cli("add m.eml")).stdout).toContain("2 items in all");
});

test.skipIf(lacks("xmllint"))("tags gives XML that xmllint accepts", async () => {
  const page =
    "<DIV id=a @click='x<y' hidden>1&NBSP;&Eacute;&bogus;<BR><div><o:p>2\u0001<img src=i></div><script>a&&b</script>";
  const { stdout } = await makeHome(undefined, { "p.html": page }).cli("tags div p.html");
  expect(stdout).toContain(
    '<div id="a" _click="x&lt;y" hidden="">1\u00a0É&amp;bogus;<br/><div><o_p>2<img src="i"/></o_p></div><script>a&amp;&amp;b</script></div>',
  );
  expect(execFileSync("xmllint", ["--xpath", "count(/tags/div)", "-"], { input: stdout }).toString().trim()).toBe("2");
});
