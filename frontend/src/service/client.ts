import type { Course } from '../lessons/course';
import { keep, recall } from './storage';
import type { Calls as ServerCalls } from './types';

type OrNull<Call extends { request: unknown; reply: unknown }> = {
  request: Call['request'];
  reply: Call['reply'] | null;
};

/** The generated calls, and those that only the browser's server or the window has. */
export interface Calls extends Omit<ServerCalls, 'suspects' | 'timeline' | 'lessons'> {
  lessons: { request: null; reply: Course };
  suspects: OrNull<ServerCalls['suspects']>;
  timeline: OrNull<ServerCalls['timeline']>;
  /** Trades the token of the server's address for a key. */
  enter: { request: null; reply: string };
  /** These two give '' if the user chose nothing. */
  chooseFolder: { request: null; reply: string };
  chooseLog: { request: null; reply: string };
  /** Takes a PNG in base 64. */
  savePicture: { request: { name: string; bytes: string }; reply: null };
}

/** The server does not know this browser. */
export class Unauthorized extends Error {}

const page = Math.random().toString(36).slice(2);
let calls = 0;

async function post<Name extends keyof Calls>(
  name: Name,
  request: Calls[Name]['request'],
  secret: string | null,
  signal?: AbortSignal,
): Promise<Calls[Name]['reply']> {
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
    if (!response.ok) throw new (response.status === 401 ? Unauthorized : Error)(reply.error);
    return reply;
  } finally {
    signal?.removeEventListener('abort', abandon);
  }
}

type Answers = { [Name in keyof Calls]?: (request: Calls[Name]['request']) => Promise<Calls[Name]['reply']> };
let answers: Answers | undefined;

/** Has the page answer its own calls, and ask nothing of a server. */
export function answerLocally(own: Answers) {
  answers = own;
}

/** Calls the server. The signal ends the work there too. */
export function call<Name extends keyof Calls>(name: Name, request: Calls[Name]['request'], signal?: AbortSignal) {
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
    if (!(error instanceof Unauthorized)) throw error; // this very browser may have spent it, and have the key
  }
}
