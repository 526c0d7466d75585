function total(prices, limit) {
  let sum = 0;
  for (const price of prices) {
    if (price > limit) {
      return -1;
    }
    const taxed = price * 2;
    sum += taxed;
  }
  return sum;
}

function factorial(n) {
  if (n < 2) {
    return 1;
  }
  const rest = factorial(n - 1);
  return n * rest;
}

function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function refuse(text) {
  throw new RangeError(`not ${text}`);
}

function parse(text) {
  let tries = 1;
  try {
    refuse(text);
  } catch (error) {
    tries++;
  }
  try {
    refuse("again");
  } finally {
    text = "";
  }
}

function halve(n) {
  while (n > 1) {
    n = Math.floor(n / 2);
  }
  if (n === 0) {
    refuse(n);
  }
  return n;
}

function* countdown(n) {
  while (n > 1) {
    yield n--;
  }
  yield* ["a", "b"];
  return "done";
}

function* flatten(item) {
  if (Array.isArray(item)) {
    yield* flatten(item[0]);
  }
  yield item;
}

async function fetchAll(n) {
  const first = await n;
  if (first === 0) {
    throw new Error("none");
  }
  const rest = first > 10 ? await fetchAll(first - 10) : 0;
  return first + rest;
}

async function* pages(n) {
  const page = await n;
  yield page;
  yield page + 1;
}

class Till {
  #cash = 5;

  take(amount) {
    this.#cash += amount;
  }
}

const doubled = (numbers) => numbers.map((n) => n * 2);

function count(end) {
  let i = 0;
  while (i !== end) {
    i++;
  }
  return i;
}

function takeFirst(queues) {
  for (const queue of queues) {
    return queue.shift();
  }
}

function find(tree, wanted) {
  for (const branch of tree) {
    if (branch === wanted || (Array.isArray(branch) && find(branch, wanted))) {
      return branch;
    }
  }
}

function keep(value) {
  return value;
}

module.exports = { Till, count, countdown, doubled, factorial, fetchAll, fibonacci, find, flatten, halve, keep, pages, parse, takeFirst, total };

module.exports.hide = function hide(n) {
  if (n > 0) {
    let n = 5;
    n += 1;
    if (n > 5) {
      return n;
    }
  }
  return n;
};

const fee = 1;
const log = [];
let spent = 0;

module.exports.spend = function spend(amount) {
  spent += amount + fee;
  log.push(amount);
  return spent;
};

module.exports.drain = function drain(queue) {
  try {
    return queue;
  } finally {
    queue.length = 0;
  }
};

module.exports.tag = function tag(things) {
  for (const thing of things) thing.seen = 1;
  return things;
};
