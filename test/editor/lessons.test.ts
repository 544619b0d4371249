import { describe, expect, test } from "vitest";
import { chooseList } from "../../src/auto/lists/choice.ts";
import { storiesOf } from "../../src/auto/stories/index.ts";
import { correctMail, splitMail } from "../../src/extract/inspect/correct-mail.ts";
import { correctPage } from "../../src/extract/inspect/correct-page.ts";
import { placesOfStories } from "../../src/extract/story-places.ts";
import { select } from "../../src/html/select.ts";
import { textOf } from "../../src/html/text.ts";
import { openIssue } from "../../src/mail/issue.ts";
import { spanOf } from "../../src/patterns/clip.ts";
import { wholeOf } from "../../src/patterns/fragment.ts";
import { openPage } from "../../src/patterns/page.ts";
import { regionOf } from "../../src/patterns/region.ts";
import { digest, forum, MEETINGS, NOTICES, PLUG, STORIES, THREADS } from "./pages.ts";

const UNTAUGHT = { examples: [], nots: [] };

describe("clicks on a page", () => {
  /** The titles after the clicks, each on the last place that has its words, or the refusal. */
  function after(text, ...clicks) {
    const document = { kind: "html", text };
    const region = regionOf(wholeOf(openPage(document, true)), document);
    const rowsUnder = (taught) => chooseList(region, taught).members;
    let taught = UNTAUGHT;
    for (const [correction, words] of clicks) {
      const members = rowsUnder(taught).map((row) => [spanOf(row)]);
      taught = correctPage({ document, taught, members, correction, target: { at: text.lastIndexOf(words) } });
      if (taught.refusal) return taught.refusal;
    }
    return rowsUnder(taught).map((row) => textOf(select(row, "a").slice(0, 1)));
  }

  test("take a <not> back", () => {
    expect(after(forum(), ["not", NOTICES[0]], ["item", NOTICES[0]])).toEqual([...NOTICES, ...THREADS]);
  });

  test("bring back a row that went with another, which stays out", () => {
    expect(after(forum(), ["not", NOTICES[0]], ["item", NOTICES[1]])).toEqual([NOTICES[1], ...THREADS]);
  });

  test("keep the list when its example turns out to be no item", () => {
    expect(after(forum(), ["only", NOTICES[0]], ["not", NOTICES[0]])).toEqual(THREADS);
  });

  test("choose the list that was clicked, though a better one has the same title", () => {
    const page = forum().replace(MEETINGS[0], THREADS[0]);
    expect(after(page, ["only", THREADS[0]])).toEqual([THREADS[0], ...MEETINGS.slice(1)]);
  });

  test("bring back a row that was taken for an advert", () => {
    const link = new RegExp(`href="[^"]*"(>${THREADS[2]}</a></h2>)`);
    const page = forum()
      .replace(link, 'href="https://shop.example/hum"$1<span>Sponsored</span>')
      .replaceAll('href="/', 'href="https://forum.example/');
    expect(after(page)).not.toContain(THREADS[2]);
    expect(after(page, ["item", THREADS[2]])).toContain(THREADS[2]);
  });

  test("are refused on what the page does not repeat", () => {
    expect(after(`<p>Closed on Sundays</p>${forum()}`, ["item", "Closed on"])).toContain("not part of a list");
  });
});

describe("clicks on a mail", () => {
  const mailWith = (kind, text) => {
    const sender = { name: "", address: "news@example.org" };
    const reader = { recipients: ["reader@example.net"], recipientNames: [], unsubscribe: [], attachments: [] };
    return { kind, text, mail: { key: "k", subject: "News", sender, ...reader } };
  };
  const titlesUnder = (document, taught) => storiesOf(openIssue(document), taught).items.map(({ title }) => title);
  const clicked = (document, words) =>
    correctMail({ document, taught: UNTAUGHT, correction: "item", target: { at: document.text.lastIndexOf(words) } });

  test("in a story's text mean the story, and not the bold words that open the paragraph", () => {
    const document = mailWith("html", digest("html"));
    expect(clicked(document, "traders").examples.map(({ title }) => title)).toEqual([STORIES[1]]);
  });

  test("make a story of a title that has no like", () => {
    const document = mailWith("html", `<h1>Alone at the top</h1><p>${"Words of an essay. ".repeat(30)}</p>`);
    expect(titlesUnder(document, clicked(document, "Alone"))).toEqual(["Alone at the top"]);
    expect(splitMail({ document, taught: UNTAUGHT }).remark).toContain("stays whole");
  });

  test("split what would pass for an essay", () => {
    const text = "The tide, as I was saying, turns twice a day along this coast. ".repeat(12);
    const parts = ["Introduction", "Why the tide turns", "Conclusion"];
    const document = mailWith(
      "html",
      `<p>${text}</p>${parts.map((title) => `<h2>${title}</h2><p>${text}</p>`).join("")}`,
    );
    expect(titlesUnder(document, UNTAUGHT)).toEqual([]);
    expect(titlesUnder(document, splitMail({ document, taught: UNTAUGHT }))).toEqual(parts);
  });

  test.each(["html", "text"])("find each story in %s, past hidden copies and what privacy takes out", (kind) => {
    const document = mailWith(kind, digest(kind).replace("Wardens counted", "Wardens (reader@example.net) counted"));
    const texts = placesOfStories(storiesOf(openIssue(document)), wholeOf(openPage(document, true))).flat();
    expect(texts.map(({ start, end }) => document.text.slice(start, end))).toEqual(
      [...STORIES, PLUG].map((title, index) =>
        expect.stringMatching(
          new RegExp(`^(== |<h2>)${title}[^]{100,190}${kind === "html" ? "Read more</a></p>" : `/${index}`}$`),
        ),
      ),
    );
  });
});
