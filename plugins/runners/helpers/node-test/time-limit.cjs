// Says when a request is to start no more tests. However long the first takes to load, they get half of the time to run.

class TimeLimit {
  began = performance.now();
  /** As performance.now(). It is set when the first test starts. */
  end = Infinity;

  /** @param {number} seconds */
  constructor(seconds) {
    this.milliseconds = 1000 * seconds;
  }

  noteStart() {
    this.end = Math.min(this.end, Math.max(this.began + this.milliseconds, performance.now() + this.milliseconds / 2));
  }

  isSpent() {
    return performance.now() > this.end;
  }
}

module.exports = { TimeLimit };
