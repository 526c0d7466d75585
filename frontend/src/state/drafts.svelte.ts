// What the user has typed or earned. A draft is in the page's storage until the app's server has it, since that
// storage goes with the port. In a page with no server it stays there.

import { SvelteMap } from 'svelte/reactivity';
import { call } from '../service/client';
import { forget, keep, recall } from '../service/storage';

class Drafts {
  readonly #texts = new SvelteMap<string, string>();
  readonly #unsent = new Set<string>();
  #hasServer = false;
  #isSending = false;

  async load() {
    for (const [name, text] of Object.entries(await call('drafts', null))) this.#texts.set(name, recall(name) ?? text);
    this.#hasServer = true;
  }

  get(name: string) {
    return this.#texts.get(name) ?? recall(name) ?? '';
  }

  set(name: string, text: string) {
    if (text === this.get(name)) return;
    keep(name, text);
    this.#texts.set(name, text);
    this.#unsent.add(name);
    if (this.#hasServer && !this.#isSending) void this.#send();
  }

  async #send() {
    this.#isSending = true;
    // The loop also visits the names that are added while it waits.
    for (const name of this.#unsent) {
      this.#unsent.delete(name);
      const text = this.get(name);
      const [outcome] = await Promise.allSettled([call('keepDraft', { name, text })]); // the server tells of a failure
      if (outcome.status === 'fulfilled' && text === this.get(name)) forget(name);
    }
    this.#isSending = false;
  }
}

export const drafts = new Drafts();
