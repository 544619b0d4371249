import { expect, test } from "vitest";
import { plainTextToHtml } from "../../src/html/plain-text.ts";
import { NEWS, wrap } from "./mails.ts";

const [[, PROSE]] = NEWS;
const link = (url: string, label = url) => `<a href="${url}">${label}</a>`;

test.for(
  Object.entries({
    "hard wraps are undone": [`${wrap(PROSE)}\n\nBye`, `<p>${PROSE}</p><p>Bye</p>`],
    "short lines keep their breaks": ["Ann Lee\n4 Quay Street\nDover", "<p>Ann Lee<br>4 Quay Street<br>Dover</p>"],
    "lists keep their items": [
      "Bring:\n* gloves\n* a fork\n\n1. dig\n\n2. rest",
      "<p>Bring:</p><ul><li>gloves</li><li>a fork</li></ul><ol><li>dig</li><li>rest</li></ol>",
    ],
    "a list that starts later keeps its numbers": ["3. dig", "<p>3. dig</p>"],
    "quotes nest": ["> a\n>> b\nc", "<blockquote><p>a</p><blockquote><p>b</p></blockquote></blockquote><p>c</p>"],
    "headings and rules are known": ["News\n====\nText\n\n* * *\n\nMore", "<h2>News</h2><p>Text</p><hr><p>More</p>"],
    "columns keep their places": ["Leeks    4\nKale     9", "<pre>Leeks    4\nKale     9</pre>"],
    "markup is text": ["<b> & </b>", "<p>&lt;b&gt; &amp; &lt;/b&gt;</p>"],
    "addresses are linked without their punctuation": [
      "(See https://example.com/a_(b)?id=42&t=abc), <https://example.com/c> or www.example.com.",
      `<p>(See ${link("https://example.com/a_(b)?id=42&amp;t=abc")}), ${link("https://example.com/c")} or ${link("https://www.example.com", "www.example.com")}.</p>`,
    ],
    "footnotes are resolved": [
      "A plan [1], a[2].\n\nLinks:\n------\n[1] https://example.com/",
      `<p>A plan ${link("https://example.com/", "[1]")}, a[2].</p>`,
    ],
  }),
)("%s", ([, [text = "", html]]) => {
  expect(plainTextToHtml(text)).toBe(html);
});

test("a slice finds its footnotes in the whole text", () => {
  expect(plainTextToHtml("A plan [7]", "A plan [7]\n\n[7] https://example.com/")).toBe(
    `<p>A plan ${link("https://example.com/", "[7]")}</p>`,
  );
});
