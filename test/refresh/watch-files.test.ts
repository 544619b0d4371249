/** Watches of files, and of what only a browser shows. */
import { describe, expect, test } from "vitest";
import { lacks } from "../support/tools.ts";
import { watchedSite } from "../support/watched-site.ts";
import { site, TERMS, watching } from "../support/watching.ts";
import { answer } from "../support/web.ts";

/** A page with a line for each text, in which a tab begins a cell. */
function pdfOf(lines, trailer = "") {
  const cells = lines.flatMap((line, row) =>
    line.split("\t").map((text, at) => `BT /F 10 Tf ${50 + 150 * at} ${750 - 12 * row} Td (${text}) Tj ET`),
  );
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
    `<</Length ${cells.join("\n").length}>>stream\n${cells.join("\n")}\nendstream`,
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  return answer(
    200,
    { "content-type": "application/pdf" },
    `%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF`,
  );
}
const LOCK = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${"11".repeat(32)}>/U<${"22".repeat(32)}>>>`;

describe("a PDF", () => {
  test("is watched by its words, wherever its lines wrap", async () => {
    const { titles } = await watching(pdfOf(["Harbour", "Ferry\t14:30", "", "Tickets are sold on", "board for cash."]));
    expect(await titles(pdfOf(["Harbour", "Ferry\t14:30", "", "Tickets are sold", "on board for cash."]))).toEqual([]);
    expect(await titles(pdfOf(["Harbour", "Ferry\t17:45", "", "Tickets are sold on board for cash."]))).toEqual([
      "Harbour: Ferry | 14:30 → 17:45",
    ]);
  });

  test.each([
    ["may be a scan", (id) => pdfOf([], `/Info<</Title(${id})>>`)],
    ["locked by a password", (id) => pdfOf([id], LOCK)],
  ])("that is watched by its bytes says why: %s", async (why, file) => {
    expect(await (await watching(file("a"))).news(file("b"))).toMatchObject([
      { title: expect.stringContaining("the file has changed (1 kB)"), description: expect.stringContaining(why) },
    ]);
  });

  test("gives a followed link its text", async () => {
    const { site: server, serve, home } = await watchedSite({ body: '<item css="li"><follow/></item>' });
    server.pages["/a.pdf"] = pdfOf(["Minutes", "", "", "The <b> board met."]);
    await serve('<ul><li><a href="/a.pdf">Minutes of May</a></li></ul>');
    expect(home.items()[0].description).toBe("<p>Minutes</p><p>The &lt;b&gt; board met.</p>");
  });
});

test.each(["application/zip", "text/plain"])("another file, sent as %s, is watched by its bytes", async (type) => {
  const file = (length) => answer(200, { "content-type": type }, Buffer.alloc(length));
  const { news } = await watching(file(4000));
  expect(await news(file(4000))).toEqual([]);
  expect((await news(file(4001)))[0].description).toContain("It has 4,001 bytes, and was 4,000.");
});

describe.skipIf(lacks("chromium"))("a rendered watch", () => {
  test("presses a button first, and sees the page's own frames", async () => {
    const { site: server, home } = await watchedSite();
    home.define(
      `<feed id="f"><web url="${server.url}/" render="true" pages="2" wait="#tab"><next css="#tab"/></web><watch/></feed>`,
    );
    const load = "fetch('/hours').then((answer) => answer.text()).then((text) => (out.innerText = text))";
    server.pages["/"] = site(
      `${TERMS}<iframe src="/tide"></iframe><button id="tab" onclick="${load}">Hours</button><p id="out">`,
    );
    Object.assign(server.pages, { "/hours": "Open from 9", "/tide": "<p>The tide is low</p>" });
    await home.refresh();
    expect(home.items()[0].description).toMatch(/The tide is low.*Open from 9/);
  });
});
