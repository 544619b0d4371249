import fc from "fast-check";
import { expect, test } from "vitest";
import { htmlIssue, READER, tracked } from "./mails.ts";

const TEXT = "Cover the dahlias before the first frost, or lift them and keep them dry.";

test.for(
  Object.entries({
    "layout tables become paragraphs": [
      "<table><tr><td><table><tr><td>One</td><td>Two</td></tr></table></td></tr></table>",
      "<p>One</p><p>Two</p>",
    ],
    "a data table stays": [
      '<table border="1"><tr><th>Crop<th>Kilos<tr><td>Leeks<td>4<tr><td><td>9</table>',
      "<table><tbody><tr><th>Crop</th><th>Kilos</th></tr><tr><td>Leeks</td><td>4</td></tr><tr><td></td><td>9</td></tr></tbody></table>",
    ],
    "a list item inside another is the next one": [
      "<ul><li>Leeks<section><li>Kale</ul>",
      "<ul><li>Leeks</li><li>Kale</li></ul>",
    ],
    "a bullet in a cell joins its text": [
      "<table><tr><td>•</td><td>Leeks</td></tr><tr><td>•</td><td>Kale</td></tr></table>",
      "<p>• Leeks</p><p>• Kale</p>",
    ],
    "preheaders go": [
      '<div style="max-height:0;overflow:hidden">Peek</div><style>.pre{display:none}</style><p class="pre">Peek</p>Hi',
      "<p>Hi</p>",
    ],
    "text that only small screens or Outlook hide stays": [
      '<style>@media (max-width:400px){.a{display:none}}</style><p class="a" style="mso-hide:all">Hi</p>',
      "<p>Hi</p>",
    ],
    "text in a cell of font size 0 stays": ['<div style="font-size:0"><p class="body">Hi</p></div>', "<p>Hi</p>"],
    "spacers and padding go": [
      '<p>&nbsp;&zwnj;&nbsp;&#847;</p><img src="https://example.com/s.gif" height="1">H&shy;i<br><br><br>Bye',
      "<p>Hi</p><p>Bye</p>",
    ],
    "joiners in emoji and Persian stay": ["👩‍🌾 می‌خواهم", "<p>👩‍🌾 می‌خواهم</p>"],
    "Word markup and colours go": [
      '<!--[if mso]><table><![endif]--><p class=MsoNormal><font color="#eee">Hi<o:p></o:p></font></p>',
      "<p>Hi</p>",
    ],
    "styles become tags": [
      `<div style="font-size:28px">Frost</div><p>${TEXT} <span style="font-weight:700">Now</span></p>`,
      `<h2>Frost</h2><p>${TEXT} <strong>Now</strong></p>`,
    ],
    "lists, quotes and code stay": [
      "<ol><li>A<ul><li>B</li></ul></li></ol><blockquote>C</blockquote><pre>d\n  e</pre>",
      "<ol><li>A<ul><li>B</li></ul></li></ol><blockquote><p>C</p></blockquote><pre>d\n  e</pre>",
    ],
    "a bar to view it online goes": [
      `<p>Trouble viewing this email? <a href="${tracked(1)}">Click here</a>.</p><p>Issue 4 | <a href="${tracked(2)}">View in browser</a></p>`,
      "<p>Issue 4</p>",
    ],
    "share buttons and icons go": [
      `<p>Hi</p><a href="${tracked(1)}">Share</a> | <a href="${tracked(2)}">Like</a><p><a href="${tracked(3)}"><img src="https://example.com/f.png" width="24"></a></p>`,
      "<p>Hi</p>",
    ],
    "a picture of an emoji becomes the emoji": [
      'Hi <img src="https://example.com/e.png" alt="🌱" width="20">',
      "<p>Hi 🌱</p>",
    ],
    "a bar for those it was forwarded to goes": [
      `Forwarded this email? <a href="${tracked(1)}">Subscribe here</a><p>Hi</p>`,
      "<p>Hi</p>",
    ],
    "an empty body is empty": ["", ""],
  }),
)("%s", ([, [source = "", readable]]) => {
  expect(htmlIssue(source).html).toBe(readable);
});

test("inline images are shown, and other attachments are linked at the end", () => {
  const content = new Uint8Array();
  const attachments = [
    { file: "k-1-logo.png", label: "logo.png", contentId: "logo@example.com", content },
    { file: "k-2-plan.pdf", label: "<Plan>.pdf", content },
  ];
  expect(htmlIssue('<img src="cid:logo@example.com"><img src="cid:missing">', { attachments }).html).toBe(
    '<p><img src="cid:k-1-logo.png" alt=""></p><hr><ul><li><a href="cid:k-2-plan.pdf">&lt;Plan&gt;.pdf</a></li></ul>',
  );
});

test("tidying loses no word, leaks no address and changes nothing the second time, whatever the markup", () => {
  const tags = "p b i h2 ul li table tr td blockquote div pre"
    .split(" ")
    .flatMap((name) => [`<${name}>`, `</${name}>`]);
  const pieces = [
    ...tags,
    "<br>",
    "<hr>",
    " leek ",
    " leek ",
    ` ${READER} `,
    '<a href="https://example.com/a?utm_source=x">',
    "</a>",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 25 }), (parts) => {
      const description = parts.join("");
      const issue = htmlIssue(description);
      const once = issue.tidy({ description });
      const words = (html = "") => html.match(/leek/g)?.length;
      expect(words(once.description)).toBe(words(description));
      expect(once.description).not.toContain(READER);
      expect(issue.tidy(once)).toEqual(once);
    }),
  );
});
