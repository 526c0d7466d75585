import { cpp } from '@codemirror/lang-cpp';
import { go } from '@codemirror/lang-go';
import { java } from '@codemirror/lang-java';
import { javascript } from '@codemirror/lang-javascript';
import { python } from '@codemirror/lang-python';
import { rust } from '@codemirror/lang-rust';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

const grammars: [RegExp, () => Extension][] = [
  [/\.py[iw]?$/i, python],
  [/\.java$/i, java],
  [/\.go$/i, go],
  [/\.[cm]?jsx?$/i, () => javascript({ jsx: true })],
  [/\.[cm]?ts$/i, () => javascript({ typescript: true })],
  [/\.tsx$/i, () => javascript({ typescript: true, jsx: true })],
  [/\.([ch](pp|xx|\+\+)?|cc|hh|inl|ipp|tpp)$/i, cpp],
  [/\.rs$/i, rust],
];

const colours = HighlightStyle.define([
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
]);

/** Syntax colours for a file, by its name. */
export const syntaxFor = (path: string): Extension => [
  grammars.find(([name]) => name.test(path))?.[1]() ?? [],
  syntaxHighlighting(colours),
];
