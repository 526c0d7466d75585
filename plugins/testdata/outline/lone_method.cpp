  virtual int size() const override { // want function size+2; definition
    return count; // want exit; block
  }
