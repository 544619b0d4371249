import { describe, expect, test } from "vitest";
import { imageSource, isNoscriptTwin } from "../../../src/html/images.ts";
import { parseFragment } from "../../../src/html/parse.ts";
import { select } from "../../../src/html/select.ts";
import { infer, list, SITE } from "./lists.ts";

const first = (inner: string) => infer(list(`<div class=i><h2><a href=/p/{n}>TITLE</a></h2>${inner}</div>`))[0];

describe("the author", () => {
  test.each([
    ["<a rel=author href=/ann>Ann Lee</a>", "Ann Lee"],
    ["<p class=byline>By Ann Lee | March 3, 2024</p>", "Ann Lee"],
    ["<p>Posted by Ann Lee on 3 March 2024</p>", "Ann Lee"],
    ["<p>3 March 2024 by <a href=/x>ann_l</a></p>", "ann_l"],
    ["<p class=author>Ursula von Berg</p>", "Ursula von Berg"],
    ["<p><a href=/author/a>Ann</a> and <a href=/author/b>Bo</a></p>", "Ann, Bo"],
    ["<div itemprop=author><b itemprop=name>Ann Lee</b> <i>Editor</i></div>", "Ann Lee"],
    ["<p class=lastpost><a href=/users/2>Bo</a></p><p><a href=/users/1>Ann</a></p>", "Ann"],
    ["<p>By Monday everything will have changed.</p>", undefined],
    ["<p class=byline>March 3, 2024</p>", undefined],
  ])("%s", (inner, author) => expect(first(inner)?.author).toBe(author));
});

describe("the image", () => {
  test.each([
    "<img class=avatar src=/face{n}.jpg><img src=/{n}.jpg>",
    "<img src=/new.gif><img src=/dot{n}.gif width=1 height=1><img data-src=/{n}.jpg src=/wait.gif>",
    `<div style="background-image: url('/{n}.jpg')"></div>`,
    "<video poster=/{n}.jpg></video>",
  ])("%s", (inner) => expect(first(inner)?.image).toBe(`${SITE}/1.jpg`));

  test("is not the one that every item has", () => expect(first("<img src=/logo.png>")?.image).toBeUndefined());
});

describe("the enclosure", () => {
  test.each([
    "<audio><source src=/1.mp3></audio>",
    "<a href=/1.mp3>Download</a>",
    `<a href="https://social.test/?u=https://example.org/1.mp3">Share</a><button data-audio=/1.mp3></button>`,
  ])("%s", (inner) => expect(first(inner)?.enclosure).toBe(`${SITE}/1.mp3`));

  test("is no page about a recording", () => expect(first("<a href=/1.mp3.html>Hear</a>")?.enclosure).toBeUndefined());
});

describe("a lazy image", () => {
  const DOT = "data:image/gif;base64,R0lGODlhAQABAAAAACw=";
  test.each([
    [`<img src="${DOT}" data-lazy-src=a.jpg>`, "a.jpg"],
    ["<img src=small.jpg data-original=a.jpg>", "a.jpg"],
    [`<img src=/img/blank.gif srcset="s.jpg 300w, w_1200,h_9/a.jpg 1200w,xl.jpg 4000w">`, "w_1200,h_9/a.jpg"],
    [`<img data-srcset="s.jpg, a.jpg 2x">`, "a.jpg"],
    [`<picture><source srcset=a.avif><source srcset=a.jpg><img src="${DOT}"></picture>`, "a.jpg"],
    ["<img src=placeholder.png> <noscript><img src=a.jpg></noscript>", "a.jpg"],
    ["<img src=a.jpg><noscript><img src=counter.gif></noscript>", "a.jpg"],
    [`<img src=a.jpg data-src="{{image.url}}" data-lazy=true>`, "a.jpg"],
    [`<img src="${DOT}">`, undefined],
  ])("%s", (html, source) => expect(select(parseFragment(html), "img").map(imageSource)[0]).toBe(source));

  test("has a twin only where the noscript repeats it", () => {
    const twins = (html: string) => select(parseFragment(html), "noscript").map(isNoscriptTwin);
    expect(twins("<img data-src=a.jpg><noscript><img src=a.jpg></noscript>")).toEqual([true]);
    expect(twins("<img src=b.jpg><noscript><img src=a.jpg></noscript>")).toEqual([false]);
  });
});
