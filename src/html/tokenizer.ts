import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { html, Token, Tokenizer, TokenizerMode } from "parse5";

const { TokenType } = Token;

const MOST_ATTRIBUTES = 40;
const UNQUOTED = /[^\s>][^ \n\t\f>]*/y;

const isSpace = (code: number) => code === 32 || code === 10 || code === 9 || code === 12;
const isLetter = (code: number) => (code | 32) >= 97 && (code | 32) <= 122;

function afterSpaces(text: string, start: number): number {
  let at = start;
  while (at < text.length && isSpace(text.charCodeAt(at))) at++;
  return at;
}

/**
 * parse5 reads a character at a time, and makes a token of every word. This takes ordinary tags and whole texts in one
 * step, and leaves anything unusual to parse5. It leans on parse5's internals: that version is pinned, and a test
 * compares the trees. The input must have no CR or NUL, and must be written all at once.
 */
export class LeapingTokenizer extends Tokenizer {
  protected override _stateData(codePoint: number): void {
    const { preprocessor } = this;
    const start = preprocessor.codePointStart;
    preprocessor.bufferWaterline = Number.POSITIVE_INFINITY;
    const end = this.currentCharacterToken ? start : this.#leap(preprocessor.html, start);
    if (end === start) super._stateData(codePoint);
    else {
      preprocessor.pos = end - 1;
      this.currentLocation = this.#locate(end, -1);
    }
  }

  /** Emits tokens from `start` for as long as they are ordinary, and gives the offset at which it stopped. */
  #leap(source: string, start: number): number {
    let at = start;
    while (at < source.length && this.state === TokenizerMode.DATA) {
      const next = source[at] === "<" ? this.#tag(source, at) : this.#text(source, at);
      if (next === at) break;
      at = this.#rawText(source, next);
    }
    return at;
  }

  #text(source: string, start: number): number {
    const found = source.indexOf("<", start);
    const end = found < 0 ? source.length : found;
    const written = source.slice(start, end);
    const text = written.includes("&") ? decodeHTML(written) : written;
    // Outside the body, white space is passed over and anything else is not, so it is a token of its own.
    const spaces = afterSpaces(text, 0);
    const split = spaces === text.length ? end : start + spaces;
    if (spaces > 0)
      this.handler.onWhitespaceCharacter({
        type: TokenType.WHITESPACE_CHARACTER,
        chars: text.slice(0, spaces),
        location: this.#locate(start, split),
      });
    if (split < end)
      this.handler.onCharacter({
        type: TokenType.CHARACTER,
        chars: text.slice(spaces),
        location: this.#locate(split, end),
      });
    return end;
  }

  #tag(source: string, start: number): number {
    const isEnd = source[start + 1] === "/";
    const from = start + (isEnd ? 2 : 1);
    if (!isLetter(source.charCodeAt(from))) return start;
    const { written, name: tagName, tagID } = nameAt(source, from);

    const attrs: Token.Attribute[] = [];
    let at = afterSpaces(source, from + written.length);
    while (source[at] !== ">" && source[at] !== "/") {
      const next = attrs.length < MOST_ATTRIBUTES ? readAttribute(source, at, attrs) : at;
      if (next === at) return start;
      at = afterSpaces(source, next);
    }
    const selfClosing = source[at] === "/";
    const end = at + (selfClosing ? 2 : 1);
    if (source[end - 1] !== ">") return start;

    const type = isEnd ? TokenType.END_TAG : TokenType.START_TAG;
    const location = this.#locate(start, end);
    const token: Token.TagToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location };
    if (isEnd) this.handler.onEndTag(token);
    else {
      this.lastStartTagName = tagName;
      this.handler.onStartTag(token);
    }
    return end;
  }

  /** The content of a script or style that has just begun, if one has. */
  #rawText(source: string, start: number): number {
    if (this.state !== TokenizerMode.SCRIPT_DATA && this.state !== TokenizerMode.RAWTEXT) return start;
    const endTag = new RegExp(`</${this.lastStartTagName}[ \\n\\t\\f/>]|<!--`, "gi");
    endTag.lastIndex = start;
    const found = endTag.exec(source);
    if (!found || found[0] === "<!--") return start;
    if (found.index > start)
      this.handler.onCharacter({
        type: TokenType.CHARACTER,
        chars: source.slice(start, found.index),
        location: this.#locate(start, found.index),
      });
    this.state = TokenizerMode.DATA;
    return found.index;
  }

  /** Only offsets are kept: nothing here asks for lines. */
  #locate(startOffset: number, endOffset: number): Token.Location | null {
    return this.options.sourceCodeLocationInfo
      ? { startLine: 0, startCol: 0, startOffset, endLine: 0, endCol: 0, endOffset }
      : null;
  }
}

/** Adds the attribute that begins at `start` and gives the offset after it, or `start` if it is unusual. */
function readAttribute(source: string, start: number, attrs: Token.Attribute[]): number {
  const { written, name } = nameAt(source, start);
  if (!written) return start;
  let end = start + written.length;
  let value = "";
  if (source[end] === "=") {
    const from = end + 1;
    const quote = source[from];
    if (quote === '"' || quote === "'") {
      end = source.indexOf(quote, from + 1) + 1;
      value = source.slice(from + 1, end - 1);
    } else {
      UNQUOTED.lastIndex = from;
      value = UNQUOTED.exec(source)?.[0] ?? "";
      end = UNQUOTED.lastIndex;
    }
    if (end === 0) return start;
  }
  for (const other of attrs) if (other.name === name) return end;
  attrs.push({ name, value: value.includes("&") ? decodeHTMLAttribute(value) : value });
  return end;
}

/** The name of a tag or an attribute. */
interface Name {
  written: string;
  /** In lower case. */
  name: string;
  tagID: html.TAG_ID;
}

const SLOTS = 1024;
const recent: (Name | undefined)[] = Array.from({ length: SLOTS });

/** Space, "/", "=" and ">" end a name. So does all beyond ASCII, whose case is not for `toLowerCase` to change. */
const isInName = (code: number) => code > 32 && code < 127 && code !== 47 && code !== 61 && code !== 62;

/** A page has thousands of tags and a few dozen names, so each name is made once. */
function nameAt(source: string, start: number): Name {
  let end = start;
  let slot = 0;
  for (; end < source.length && isInName(source.charCodeAt(end)); end++)
    slot = (slot * 31 + source.charCodeAt(end)) % SLOTS;
  const known = recent[slot];
  if (known?.written.length === end - start && source.startsWith(known.written, start)) return known;
  const written = interned(source.slice(start, end));
  const name = interned(written.toLowerCase());
  const made = { written, name, tagID: html.getTagID(name) };
  recent[slot] = made;
  return made;
}

/** The engine has one copy of each key, which is compared by its address and does not keep the page alive. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0] ?? text;
}
