import { cpp } from '@codemirror/lang-cpp';
import { go } from '@codemirror/lang-go';
import { java } from '@codemirror/lang-java';
import { javascript } from '@codemirror/lang-javascript';
import { python } from '@codemirror/lang-python';
import { rust } from '@codemirror/lang-rust';
import { HighlightStyle, syntaxHighlighting, type LanguageSupport } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { highlightCode, tagHighlighter, tags } from '@lezer/highlight';

const grammars: [RegExp, () => LanguageSupport][] = [
  [/\.py[iw]?$/i, python],
  [/\.java$/i, java],
  [/\.go$/i, go],
  [/\.[cm]?jsx?$/i, () => javascript({ jsx: true })],
  [/\.[cm]?ts$/i, () => javascript({ typescript: true })],
  [/\.tsx$/i, () => javascript({ typescript: true, jsx: true })],
  [/\.([ch](pp|xx|\+\+)?|cc|hh|inl|ipp|tpp)$/i, cpp],
  [/\.rs$/i, rust],
];

const styles = [
  { tag: [tags.keyword, tags.meta], color: 'var(--keyword)' },
  { tag: [tags.string, tags.regexp], color: 'var(--string)' },
  { tag: [tags.number, tags.bool, tags.null, tags.escape], color: 'var(--constant)' },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.propertyName),
      tags.function(tags.definition(tags.variableName)),
    ],
    color: 'var(--definition)',
  },
  { tag: [tags.typeName, tags.className, tags.namespace], color: 'var(--type)' },
  { tag: tags.comment, color: 'var(--comment)', fontStyle: 'italic' },
];

const forEditors = syntaxHighlighting(HighlightStyle.define(styles));
const asColours = tagHighlighter(styles.map(({ tag, color }) => ({ tag, class: color })));

const grammarOf = (path: string) => grammars.find(([name]) => name.test(path))?.[1]();

/** Syntax colours for a file, by its name. */
export const syntaxFor = (path: string): Extension => [grammarOf(path) ?? [], forEditors];

/** The same with no editor: each line, as runs of one colour. */
export function coloursOf(path: string, text: string) {
  const tree = grammarOf(path)?.language.parser.parse(text);
  if (!tree) return text.split('\n').map((line) => [{ text: line, colour: undefined }]);
  const lines: { text: string; colour?: string }[][] = [[]];
  const add = (run: string, colours: string) => lines.at(-1)?.push({ text: run, colour: colours.split(' ').at(-1) });
  highlightCode(text, tree, asColours, add, () => lines.push([]));
  return lines;
}
