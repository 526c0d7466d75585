import { keep, recall } from '../service/storage';

export const typingPause = 250; // milliseconds

/** The scratch pad. It is kept in the page's own storage, so it outlives a reload. */
class Pad {
  text = $state(recall('pad') ?? '');
  /** The text as it was when typing last paused. */
  settled = $state(this.text);
  #ending = $state(recall('pad ending') ?? 'py');
  #timer?: ReturnType<typeof setTimeout>;

  /** The ending of a file name, which says the language. */
  get ending() {
    return this.#ending;
  }

  set ending(ending) {
    keep('pad ending', (this.#ending = ending));
  }

  edit(text: string) {
    this.text = text;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => keep('pad', (this.settled = text)), typingPause);
  }
}

export const pad = new Pad();
