import { describe, expect, test } from "vitest";
import { storiesOf as split } from "../../src/auto/stories/index.ts";
import type { Issue } from "../../src/mail/issue.ts";
import { each, FOOTER, HEADLINES, htmlIssue, NEWS, textIssue, tracked, wrap } from "../mail/mails.ts";

const storiesOf = (issue: Issue, part?: string) => split(issue, {}, part).items;
const titles = (issue: Issue) => storiesOf(issue).map(({ title }) => title);
const box = (html: string) => `<table><tr><td>${html}</td></tr></table>`;
const picture = (at: number) => `<img src="https://example.com/${at}.jpg" width="600">`;
const link = (at: number | string, label: string) => `<a href="${tracked(at)}">${label}</a>`;
const page = (at: number) => `https://example.com/news/${at}`;
const INTRO = "<h1>The Harbour Post</h1><p>Good morning, and welcome back.</p>";

describe("a digest in HTML", () => {
  test.for(
    Object.entries({
      "linked headings": each((title, text, at) => `<h2>${link(at, title)}</h2><p>${text}</p>`),
      "links around headings": each((title, text, at) => link(at, `<h2>${title}</h2><p>${text}</p>`)),
      "bold links and line breaks": each((title, text, at) => `${link(at, `<b>${title}</b>`)}<br>${text}<br><br>`),
      "links that lead a paragraph": each((title, text, at) => `<p>${link(at, title)} — ${text}</p>`),
      "a bare list of links": `<ul>${each((title, _, at) => `<li>${link(at, title)}</li>`)}</ul>`,
      "links after a source": each((title, text, at) => `<p>Paper ${at}: ${link(at, title)}</p><p>${text}</p>`),
      "font tags": each(
        (title, text, at) => `<font size=4>${link(at, title)}</font><br><font size=2>${text}</font><p>`,
      ),
      "numbered rows": `<table>${each((title, text, at) => `<tr><td>${at + 1}.</td><td>${link(at, title)}<br>${text}</td></tr>`)}</table>`,
      "sizes from a style sheet": `<style>.t{font-size:24px}</style>${each((title, text, at) => `<div class="t">${title}</div><p>${text}</p>${link(at, "Read more »")}`)}`,
      "bold titles and buttons": each((title, text, at) =>
        box(`<p><b>${title}</b></p><p>${text}</p>${box(link(at, "Continue reading"))}`),
      ),
      "bold lead-ins and a closing link": each(
        (title, text, at) => `<p><b>${title}</b>: ${text} ${link(at, "LINK")}</p>`,
      ),
      "cards with author, subtitle and counts": each((title, text, at) =>
        box(
          `<p>${link(`a${at}`, `Author Number ${at}`)}</p><h2>${link(at, title)}</h2><h3>${link(at, text.slice(0, 60))}</h3><p>5 min read</p>`,
        ),
      ),
      "a forum's posts, under their boards": each((title, _, at) =>
        box(
          `<p>${link(`b${at}`, `<b>b/board${at}</b>`)}</p><p>${link(at, `<b>${title}</b>`)}</p><p>${link(`c${at}`, `${at}2 comments`)} ${link(`s${at}`, "Share")}</p>`,
        ),
      ),
      "a larger lead story": each(
        (title, text, at) => `<h${at ? 3 : 2}>${link(at, title)}</h${at ? 3 : 2}><p>${text}</p>`,
      ),
      "a lead story and short links": each((title, text, at) =>
        at ? `<p>${link(at, title)}</p>` : `<h2>${link(at, title)}</h2><p>${text.slice(0, 90)}</p>`,
      ),
      "a contents list": `<p>In this issue</p>${each((title, _, at) => `<p><a href="#s${at}">${title}</a></p>`)}${each((title, text) => `<h2>${title}</h2><p>${text}</p>`)}`,
      "cards with a label and a picture": each(
        (title, text, at) =>
          `<div style="border:1px solid #ccc"><h5>TOPIC ${at}</h5><h2>${title}</h2>${picture(at)}<p>${text}</p></div>`,
      ),
      "bold titles and sources in brackets": each(
        (title, text, at) =>
          `<p><b>${title}</b><br>${text} (${link(at, "Gazette")})<br>+ More. (${link(`m${at}`, "Herald")})</p>`,
      ),
      "briefs under one of its headings": `${each((title, text, at) => (at ? "" : `<h2>${title}</h2><p>${text}</p>${link(at, "Read more")}<h2>In brief</h2>`))}${each((title, text, at) => (at ? `<p><b>${title}</b>: ${text} ${link(at, "More")}</p>` : ""))}`,
      "text in one pre": `<pre>${each((title, text, at) => `${title}\n${page(at)}\n${wrap(text)}\n\n`)}</pre>`,
    }),
  )("with %s is split", ([, body]) => {
    expect(titles(htmlIssue(INTRO + body + FOOTER))).toEqual(HEADLINES);
  });

  test("gives each story its link, text, picture and section, and nothing of its neighbours", () => {
    const body = each(
      (title, text, at) =>
        (at % 2 ? "" : `<h2>${at ? "Leisure" : "Town"}</h2>`) +
        box(`${picture(at)}<h3>${link(at, title)}</h3><p>${text}</p>`),
    );
    expect(storiesOf(htmlIssue(INTRO + body + FOOTER))).toEqual(
      NEWS.map(([title, text], at) => ({
        title,
        link: tracked(at),
        description: `<p><img src="https://example.com/${at}.jpg" alt="" width="600"></p><p>${text}</p>`,
        category: [at < 2 ? "Town" : "Leisure"],
        image: `https://example.com/${at}.jpg`,
      })),
    );
  });

  const story = (title: string, text: string, at: number | string) => box(`<h3>${link(at, title)}</h3><p>${text}</p>`);
  const advert = story("Sleep better on our mattress", "Try it for a hundred nights.", "ad");
  test.for(
    Object.entries({
      "a tag in its title": story("Sleep better tonight (Sponsor)", "Try it.", "ad"),
      "a Japanese tag": story("【PR】 Sleep better tonight", "Try it.", "ad"),
      "a label above": `<p>A message from Dozy</p>${advert}`,
      "a heading above": `<h2>Sponsored</h2>${advert}`,
      "a label in its box": box(
        `<p>TOGETHER WITH DOZY</p><h3>${link("ad", "Sleep better tonight")}</h3><p>Try it.</p>`,
      ),
      "a badge below": box(
        `<h3>${link("ad", "Sleep better tonight")}</h3><p>Try it.</p><p>Dozy <span style="font-size:10px">sponsor</span></p>`,
      ),
      "a German label": `<p>Anzeige</p>${advert}`,
      "a banner": `<p>Advertisement</p><p>${link("ad", '<img src="https://example.com/dozy.png" width="600">')}</p>`,
      "no title": box("<p>Sponsored by Dozy</p><p>Sleep better tonight.</p>"),
    }),
  )("leaves out a sponsor with %s", ([, sponsor]) => {
    const stories = storiesOf(htmlIssue(each((title, text, at) => (at === 2 ? sponsor : "") + story(title, text, at))));
    expect(stories.map(({ title }) => title)).toEqual(HEADLINES);
    expect(JSON.stringify(stories)).not.toMatch(/dozy|sleep|sponsor/i);
  });

  test("keeps stories that are about sponsors, or presented by a speaker", () => {
    const body = each((title, text, at) =>
      box(`<h3>${link(at, `${title} without a sponsor`)}</h3><p>Presented by Ann Lee</p><p>${text}</p>`),
    );
    expect(storiesOf(htmlIssue(body))).toMatchObject(
      NEWS.map(([, text]) => ({ description: expect.stringContaining(text) })),
    );
  });

  const teasers = each((title, text, at) => `<h3>${link(at, title)}</h3><p>${text}</p>`);
  const cards = each((title, text, at) => `<h3>${title}</h3><p>${text}</p><p>${link(at, "Read more")}</p>`);
  test.for([teasers, cards])("keeps a list of links of another build", (stories) => {
    const list = `<li>${link("a", "A tool for diffing")} is neat</li><li>${link("b", "Tides")}, explained</li>`;
    expect(titles(htmlIssue(`${stories}<h2>Quick links</h2><ul>${list}</ul>${FOOTER}`))).toEqual([
      ...HEADLINES,
      "A tool for diffing",
      "Tides",
    ]);
  });

  test("keeps a lead story in larger type, and a section without titles", () => {
    const lead = `<h1>Storm closes the pier</h1><p>${NEWS[0][1]}</p><p>${link("a", "Read more")}</p><h2>Town</h2>`;
    const section = `<h2>Elsewhere</h2><p>A reader has made ${link("b", "a tide table")} for the whole coast, and another has found ${link("c", "an old map")} of it.</p>`;
    expect(titles(htmlIssue(INTRO + lead + teasers + section + FOOTER))).toEqual([
      "Storm closes the pier",
      ...HEADLINES,
      "Elsewhere",
    ]);
  });

  test("keeps a story that only sounds like housekeeping", () => {
    const [title, href] = ["Refer a friend schemes are back", page(9)];
    const own = `<h3><a href="${href}">${title}</a></h3><p>Banks have taken to them.</p>`;
    const body = each((other, text, at) => (at === 2 ? box(own) : "") + story(other, text, at));
    const appeal = story("Refer a friend and win a mug", "It takes a minute.", "mug");
    const stories = storiesOf(htmlIssue(body + appeal + FOOTER));
    expect(stories).toHaveLength(5);
    expect(stories[2]).toMatchObject({ title, link: href });
  });

  test("keeps a story whose link could be a login, without that link", () => {
    const own =
      '<h3><a href="https://example.net/login">Passkeys: the end of login</a></h3><p>Banks have taken to them at last.</p>';
    const stories = storiesOf(
      htmlIssue(each((title, text, at) => (at === 2 ? box(own) : "") + story(title, text, at))),
    );
    expect(stories[2]).toEqual({
      title: "Passkeys: the end of login",
      description: "<p>Banks have taken to them at last.</p>",
    });
  });

  test("takes no logo beside a title for its story's picture", () => {
    const logo = '<img src="https://example.com/logo.png" width="16">';
    const body = each((title, text, at) => `<p>${logo} ${link(at, `<b>${title}</b>`)}</p>${picture(at)}<p>${text}</p>`);
    expect(storiesOf(htmlIssue(body)).map(({ image }) => image)).toEqual(
      NEWS.map((_, at) => `https://example.com/${at}.jpg`),
    );
  });

  test("is split at headlines with no link, picture or rule", () => {
    const body = each((title, text) => `<h2>${title}</h2><p>${text}</p>`);
    expect(titles(htmlIssue(INTRO + body + FOOTER))).toEqual(HEADLINES);
  });

  test("is split within a slice", () => {
    const slice = each((title, text, at) => (at ? story(title, text, at) : ""));
    const stories = storiesOf(htmlIssue(story("Left out by a section", "Text.", "x") + slice), slice);
    expect(stories.map(({ title }) => title)).toEqual(HEADLINES.slice(1));
  });
});

describe("a digest in plain text", () => {
  const RULE = "-".repeat(40);
  const contents = `Contents\n\n${HEADLINES.join("\n")}\n\n`;
  test.for(
    Object.entries({
      "an address below each title": each((title, text, at) => `${title}\n${page(at)}\n${wrap(text)}`, "\n\n"),
      "an address below each text": each((title, text, at) => `${title}\n\n${wrap(text)}\n\n${page(at)}`, "\n\n"),
      "an address beside each title": each((title, text, at) => `${title} (${page(at)})\n${wrap(text)}`, "\n\n"),
      "short lines that end in an address": each(
        (title, _, at) => `Town\n\n${title}\nAnn Lee\nHarbour desk\nTwo minutes\nFree\n${page(at)}`,
        "\n\n",
      ),
      bullets: each((title, _, at) => `* ${title}\n  ${page(at)}`, "\n"),
      footnotes: `${each((title, text, at) => `${title} [${at + 1}]\n\n${wrap(text)}\n\n`)}${each((_, __, at) => `[${at + 1}] ${page(at)}\n`)}`,
      "header lines": each(
        (title, text) => `${RULE}\n\nDate: 1 May\nFrom: Ann\nSubject: ${title}\n\n${wrap(text)}\n\n`,
      ),
      "underlined titles":
        contents + each((title, text) => `${title}\n${"-".repeat(title.length)}\n${wrap(text)}`, "\n\n"),
      "titles after rules": contents + each((title, text) => `${RULE}\n\n${title}\n\n${wrap(text)}\n\n`),
      "one rule under titles of any length": each(
        (title, text, at) => `** ${title} (${page(at)})\n${"-".repeat(60)}\n${wrap(text)}\n\n`,
      ),
      "boxed titles": each((title, text) => `${RULE}\n${title}\n${RULE}\n${wrap(text)}\n${page(9)}\n\n`),
      "decorated titles": each((title, text, at) => `*** ${title} ***\n${wrap(text)}\n${page(at)}`, "\n\n"),
    }),
  )("with %s is split", ([, body]) => {
    expect(
      titles(
        textIssue(
          `The Harbour Post, issue 12\n\nGood morning, and welcome back to all of you who read along.\n\n${body}`,
        ),
      ),
    ).toEqual(HEADLINES);
  });

  test("with capitals that open each paragraph is split", () => {
    const issue = textIssue(
      each((title, text, at) => wrap(`${at + 1}. ${title.toUpperCase()}. ${text}`), "\n\n"),
      { subject: "Harbour weekly" },
    );
    expect(titles(issue)).toEqual(HEADLINES.map((title) => expect.stringContaining(title.toUpperCase())));
  });

  test("with titles in capitals right above their text is split", () => {
    const issue = textIssue(contents + each((title, text) => `${title.toUpperCase()}\n${wrap(text)}`, "\n\n"));
    expect(titles(issue)).toEqual(HEADLINES.map((title) => title.toUpperCase()));
  });
});

describe("an essay stays whole", () => {
  test.for(
    Object.entries({
      "are on one subject": each(
        (title, _, at) =>
          `<h2>${title}</h2><p>Compost rewards patience, as ${link(at, "a study")} of compost heaps shows.</p>`,
      ),
      "carry on from each other": each((title, text) => `<hr><h2>${title}</h2><p>But wait. ${text}</p>`),
    }),
  )("whose short parts %s", ([, body]) => {
    expect(storiesOf(htmlIssue(body + FOOTER))).toEqual([]);
  });

  const prose = `<p>${"I think compost rewards patience, since a compost heap works slowly through the winter. ".repeat(8)}</p>`;
  const headings = ["Why the heap matters", "What goes into it", "When to turn it", "What I learned"];
  test.for(
    Object.entries({
      subheadings: headings.map((heading) => `<h2>${heading}</h2>${prose}`).join(""),
      "numbered parts, rules and pictures": headings
        .map((heading, at) => `<hr><h2>${at + 1}. ${heading}</h2>${picture(at)}${prose}`)
        .join(""),
      "a contents list": `<ul><li>${headings.join("<li>")}</ul>${headings.map((heading) => `<h2>${heading}</h2>${prose}`).join("")}`,
      "bold lead-ins": headings
        .map((heading, at) => `<p><b>${heading}.</b> See ${link(at, "this study")}.</p>${prose}`)
        .join(""),
      "a few links at its end": `${prose.repeat(4)}<ul>${each((title, _, at) => `<li>${link(at, title)}</li>`)}</ul>`,
      "teasers of earlier posts": `${prose}<h2>Keep reading</h2>${each((title, text, at) => `<h3>${link(at, title)}</h3><p>${text}</p>`)}`,
    }),
  )("with %s", ([, body]) => {
    expect(storiesOf(htmlIssue(`<h1>Frost is coming</h1>${prose}${body}${FOOTER}`))).toEqual([]);
  });
});
