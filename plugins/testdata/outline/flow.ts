interface Sized { size(): number } // want simple; block

export abstract class Box<T> { // want definition
  abstract open(): T; // want simple; block

  private cast(x: unknown): T { // want method Box.cast+5; definition
    while (x) { // want loop; block
      x = next(x); // want simple; block
    }
    return <T>x; // want exit; block
  }
}

namespace Shapes { // want simple; block
  export function area(side: number): number { // want function area+2; definition
    return side * side; // want exit; block
  }
}
