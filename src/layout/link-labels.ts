/** What a link's words say of where it leads, on a page and in a mail. */
import { bare, exactly, startingWith } from "./phrases.ts";

const READ_MORE =
  startingWith(`(?:read|learn|find out|see|view|show|discover) (?:more|on|it|now|all|details|(?:the |this )?(?:full |whole |entire )?(?:story|article|post|rest|report|piece|paper))
  (?:continue|keep) reading|full (?:story|article|text)|(?:read|more(?: info)?|link|details|permalink|view|mehr)(?: now| here)?$
  weiterlesen|mehr (?:lesen|erfahren|dazu)|zum artikel|lire (?:la suite|l'article|plus)|en savoir plus
  leer más|seguir leyendo|lees (?:meer|verder|het)|leggi (?:tutto|di più)|leia mais|подробнее|читать далее|阅读全文|続きを読む`);
/** A longer label that begins in the same words is a headline. */
const LONGEST_BUTTON = 30;

/** Whether it leads from a teaser to its story, as "Read more" does. */
export function readsOn(label: string): boolean {
  return (label.length <= LONGEST_BUTTON || /^continue reading/i.test(label)) && READ_MORE.test(bare(label));
}

/** A label that says nothing of where it leads. */
export const VAGUE_LABEL =
  exactly(`(?:(?:please|just|by|click|clicking|tap|go|follow|following|use|using|visit|on|this|the|right|over|klicken|sie|klik|dan|cliquez|cliquant|haz|haga|clic|pulsa|clicca|clique|diesen|diesem|ce|este|deze) ){0,3}(?:here|link|page|form|hier|ici|lien|aquí|aqui|enlace|qui)(?: klicken)?
  \\d*|(?:https?://|www\\.|mailto:)\\S+|let us know|tell us|do so`);

/** It names a file's format or an action, and not the thing. */
const FORMAT_LABEL = exactly(
  String.raw`(?:apply|watch|listen|register|rsvp)(?: now| here)?|abstract|(?:download|pdf|html|docx?)(?: pdf)?(?:\W{1,3}[\d.,]+ ?[km]b)?`,
);

/** Whether the words cannot be the title of what they lead to. */
export function isNameless(label: string): boolean {
  const words = label.length < 200 ? bare(label) : "";
  return /\p{L}/u.test(words) && (readsOn(label) || VAGUE_LABEL.test(words) || FORMAT_LABEL.test(words));
}

/** The text of a link to an item's discussion. */
export const COMMENTS =
  /^\W{0,2}(?:(?:\d[\d.,]*k?|no|leave a|add a) ?)?(?:comments?|repl(?:y|ies)|responses?|discuss|kommentare?|commentaires?|comentarios?|comentários?|comment[io]|reacties?|комментари\S{1,2}|条?评论|コメント|댓글)[\s\d():]{0,8}$/i;
