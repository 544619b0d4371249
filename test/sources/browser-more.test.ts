import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { closeBrowser } from "../../src/sources/browser/chromium.ts";
import { makeHome } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { answer, listOf, startSite } from "../support/web.ts";
import { PATIENCE, shortenPatience } from "./patience.ts";

beforeEach(shortenPatience);

const titles = (count) => Array.from({ length: count }, (_, n) => `Harbour report ${n + 1}`);

/** A list of 12 rows that come 4 at a time. `more()` adds the next, and `more(true)` puts them in the others' place. */
const app = (body, script = "", extra = "") => `<!doctype html><title>Reports</title>${body}<script>
  const list = document.querySelector("#list");
  const row = (n) => '<article style="height:300px"><h2><a href="/r/' + n + '">Harbour report ' + n + '</a></h2><p>What happened on day ' + n + '.</p>${extra}</article>';
  let page = 0;
  const more = (replaces) => fetch("/api/" + ++page).then((r) => r.json()).then((rows) => {
    if (replaces && rows.length) list.innerHTML = "";
    list.insertAdjacentHTML("beforeend", rows.map(row).join(""));
  });
  more().then(() => { ${script} });</script>`;
const LIST = '<div id="list"></div>';
const BUTTON = `${LIST}<button onclick="more()">Load more</button>`;
const WATCH = 'new IntersectionObserver(([end]) => end.isIntersecting && more()).observe(document.querySelector("hr"))';
const WRONG = 'onclick="fetch(`/wrong`)"';
const rows = (page) => JSON.stringify([1, 2, 3, 4].map((n) => n + 4 * (page - 1)));

async function read(html, { pages = 3, next = "", item = '<item css="article"/>', routes = {} } = {}) {
  const site = await startSite({
    "/": html,
    "/api/1": rows(1),
    "/api/2": rows(2),
    "/api/3": rows(3),
    "*": "[]",
    ...routes,
  });
  const home = makeHome(
    `<feed id="f"><web url="${site.url}/" render="true" pages="${pages}">${next}</web>${item}</feed>`,
  );
  const log = await home.refresh();
  return { home, site, log, found: home.titles().sort((a, b) => a.localeCompare(b, "en", { numeric: true })) };
}

describe.skipIf(lacks("chromium"))("further loads of a rendered list", { timeout: 90_000 }, () => {
  afterAll(closeBrowser);

  test.each([
    ["a button in Japanese", app(`${LIST}<div style="cursor:pointer" onclick="more()">もっと見る</div>`)],
    ["a sentinel", app(`${LIST}<hr>`, WATCH)],
    ["an inner box", app(`<div style="height:400px;overflow:auto">${LIST}<hr></div>`, WATCH)],
    ["a button that replaces the rows", app(`${LIST}<nav><button onclick="more(true)">Next ›</button></nav>`)],
    [
      "a button among others that must be left alone",
      app(
        `${BUTTON}<form action="/wrong"><button>Show more</button></form><a href="http://127.0.0.1:1/">See more</a>
        <button ${WRONG}>More options</button><div style="position:fixed;bottom:0">We use cookies <button ${WRONG}>More</button></div>`,
        "",
        `<button ${WRONG}>Read more</button><button ${WRONG}>Show more</button>`,
      ),
    ],
  ])("%s", async (_, html) => {
    const { found, site, log } = await read(html);
    expect([found, site.paths()]).toEqual([titles(12), ["/", "/api/1", "/api/2", "/api/3"]]);
    expect(log).not.toContain("page ");
  });

  test("a list that keeps only its visible rows is read whole, and once", async () => {
    const html = app(
      `<div style="height:3600px">${LIST}</div>`,
      `onscroll = () => { const top = Math.floor(scrollY / 300); list.style.paddingTop = top * 300 + "px";
        list.innerHTML = [1, 2, 3, 4].map((n) => n + top).filter((n) => n <= 12).map(row).join("") }`,
    );
    expect((await read(html, { pages: 20, item: "" })).found).toEqual(titles(12));
  });

  test.each([
    ['<next css=".go"/>', 9, ["/api/4"]],
    ["<next xpath=\"//button[@class='go']\"/>", 3, []],
  ])("%s names the button, for up to %i loads", async (next, pages, pastTheEnd) => {
    const { found, site } = await read(app(`${LIST}<button class="go" onclick="more()">Again</button>`), {
      next,
      pages,
    });
    expect([found, site.paths()]).toEqual([titles(12), ["/", "/api/1", "/api/2", "/api/3", ...pastTheEnd]]);
  });

  test("a page that polls and ticks may have no more rows, which is no failure", async () => {
    const busy = 'setInterval(() => fetch("/poll").then(() => (clock.textContent = Date.now())), 200)';
    const { found, log } = await read(app(`<b id="clock"></b>${BUTTON}`, busy), {
      pages: 9,
      routes: { "/api/2": "[]" },
    });
    expect([found, log]).toEqual([titles(4), expect.not.stringContaining("page ")]);
  });

  test("a named button that submits a form is not pressed", async () => {
    const html = app(`${LIST}<form action="/wrong"><button>Again</button></form>`);
    const { found, site, log } = await read(html, { next: '<next css="button"/>' });
    expect([found, site.paths()]).toEqual([titles(4), ["/", "/api/1"]]);
    expect(log).toContain("submits a form");
  });

  test("a button's script cannot leave the site", async () => {
    const other = await startSite({ "*": listOf("Elsewhere") });
    const { found } = await read(app(`${LIST}<button onclick="location = '${other.url}'">Load more</button>`));
    expect([found, other.paths()]).toEqual([titles(4), []]);
  });

  test("a slow answer is awaited, and a failed one keeps what came before", async () => {
    const routes = {
      "/api/2": (_, response) => setTimeout(() => response.end(rows(2)), 1.5 * PATIENCE),
      "/api/3": answer(500),
    };
    const { found, log } = await read(app(BUTTON), { routes });
    expect(found).toEqual(titles(8));
    expect(log).toMatch(/page 3: .* answered 500/);
  });

  test("links are followed as ever, and share the count with loads", async () => {
    const first = `${listOf("A", "B", "C").replaceAll("li>", "article>")}<a href="/two">Next</a><button ${WRONG}>Load more</button>`;
    const { found, site } = await read(first, { routes: { "/two": app(BUTTON) } });
    expect([found, site.paths()]).toEqual([
      ["A", "B", "C", ...titles(8)],
      ["/", "/two", "/api/1", "/api/2"],
    ]);
  });
});
