export const typingPause = 250; // milliseconds

/** The scratch pad. It is kept in the page's own storage, so it outlives a reload. */
class Pad {
  text = $state(localStorage.getItem('pad') ?? '');
  /** The text as it was when typing last paused. */
  settled = $state(this.text);
  #ending = $state(localStorage.getItem('pad ending') ?? 'py');
  #timer?: ReturnType<typeof setTimeout>;

  /** The ending of a file name, which says the language. */
  get ending() {
    return this.#ending;
  }

  set ending(ending) {
    localStorage.setItem('pad ending', (this.#ending = ending));
  }

  edit(text: string) {
    this.text = text;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => localStorage.setItem('pad', (this.settled = text)), typingPause);
  }
}

export const pad = new Pad();
