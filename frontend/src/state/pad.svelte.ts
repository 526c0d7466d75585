import { drafts } from './drafts.svelte';

export const typingPause = 250; // milliseconds

/** The scratch pad. */
class Pad {
  readonly text = $derived(drafts.get('pad'));
  #beforeTyping = $state<string>();
  /** The text as it was when typing last paused. */
  readonly settled = $derived(this.#beforeTyping ?? this.text);
  #timer?: ReturnType<typeof setTimeout>;

  /** The ending of a file name, which says the language. */
  get ending() {
    return drafts.get('pad ending') || 'py';
  }

  set ending(ending) {
    drafts.set('pad ending', ending);
  }

  edit(text: string) {
    this.#beforeTyping = this.settled;
    drafts.set('pad', text);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.#beforeTyping = undefined), typingPause);
  }
}

export const pad = new Pad();
