  async size(scale) { // want method size+2; definition
    return this.count * scale; // want exit; block
  }
