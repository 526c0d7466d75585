export async function find(items) { // want function find+12; definition
  let n = 0; // want simple; block
  for (const item of items) { // want loop; block
    if (item) n++; // want branch; block; simple; block
    else continue; // want exit; block
  }
  switch (n) { // want branch; block
    case 1: // want case; block+1
      return 1; // want exit
  }
  return items.map((x) => // want exit+1; block+1; lambda+1
    x * 2); // want simple; block
}

class Stack { // want definition
  get top() { // want method Stack.top+2; definition
    throw new Error(`// no comment`); // want exit; block
  }
}

const twice = function (x) { // want simple+2; block+2; lambda twice+2
  return 2 * x; // want exit; block
};
