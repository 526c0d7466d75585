import { keep, recall } from './storage';
import type { Calls } from './types';

/** The server does not know this browser. */
export class NotLetIn extends Error {}

const page = Math.random().toString(36).slice(2);
let calls = 0;

async function post<Name extends keyof Calls>(
  name: Name,
  request: Calls[Name][0],
  secret: string | null,
  signal?: AbortSignal,
): Promise<Calls[Name][1]> {
  const id = `${page}-${++calls}`;
  const abandon = () => void call('abandon', id).catch(() => {}); // a lost connection shows elsewhere
  signal?.addEventListener('abort', abandon);
  try {
    const response = await fetch(`/api/${name}`, {
      method: 'POST',
      headers: { 'Bugmap-Call': id, ...(secret && { Authorization: `Bearer ${secret}` }) },
      body: JSON.stringify(request),
    });
    const reply = await response.json();
    if (!response.ok) throw new (response.status === 401 ? NotLetIn : Error)(reply.error);
    return reply;
  } finally {
    signal?.removeEventListener('abort', abandon);
  }
}

type Answers = { [Name in keyof Calls]?: (request: Calls[Name][0]) => Promise<Calls[Name][1]> };
let answers: Answers | undefined;

/** Has the page answer its own calls, and ask nothing of a server. */
export function answerHere(own: Answers) {
  answers = own;
}

/** Calls the workbench. The signal ends the work there too. */
export function call<Name extends keyof Calls>(name: Name, request: Calls[Name][0], signal?: AbortSignal) {
  if (answers) return answers[name]?.(request) ?? Promise.reject(new Error('A report can only be read.'));
  return post(name, request, recall('key'), signal);
}

/** Spends the token in the page's address, if it has one. */
export async function enter() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(null, '', location.pathname);
  try {
    keep('key', await post('enter', null, token));
  } catch (error) {
    if (!(error instanceof NotLetIn)) throw error; // this very browser may have spent it, and have the key
  }
}
