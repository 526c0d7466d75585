// What the page calls the evidence behind a run's ranking.

import type { TestRequest } from '../service/types';

export const symptoms = ['tests', 'trace', 'issue', 'since'] as const;
export type Symptom = (typeof symptoms)[number];

export const symptomsOf = (request: TestRequest | undefined) =>
  symptoms.filter((symptom) => request && (symptom === 'tests' ? !request.noTests : request.options[symptom] !== ''));

export interface Evidence {
  /** A search goes by a stack trace, a bug report or a known fault, and runs no tests. */
  isSearch: boolean;
  /** One word, a noun with its article, and the start of a sentence that goes on with what it points to. */
  label: string;
  name: string;
  points: string;
}

export function evidenceOf(request: TestRequest | undefined): Evidence {
  if (request?.noTests && request.options.like) {
    return { isSearch: true, label: 'likeness', name: 'the known fault', points: 'The known fault resembles' };
  }
  if (request?.noTests && request.options.issue) {
    return { isSearch: true, label: 'report', name: 'the report', points: 'The report points to' };
  }
  if (request?.noTests && request.options.trace) {
    return { isSearch: true, label: 'trace', name: 'the trace', points: 'The trace points to' };
  }
  return { isSearch: false, label: 'tests', name: 'the tests', points: 'The tests point to' };
}
