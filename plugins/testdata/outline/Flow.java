/** Documented by a comment. */
class Flow { // want definition
  int count; // want simple; block

  Flow() { // want method Flow.Flow+2; definition
    count = 0; // want simple; block
  }

  @Override // want method Flow.find+22; definition+1
  int find(int[] items) {
    for (int item : items) // want loop; block
      if (item > 0) // want branch; block
        return item; // want exit; block
    do {
      count--; // want simple; block
    } while (count > 0); // want loop; block
    Runnable task = () -> count++; // want simple; block+1; lambda task; simple; block
    switch (count) { // want branch
      case 1: // want case; block+2
        count = 2; // want simple
        break; // want exit
      default: // want case; block+1
        count = 3; // want simple
    }
    try { // want branch; block
      task.run(); // want simple; block
    } catch (Error e) { // want case; block+1
      throw e; // want exit
    }
    return 0; // want exit; block
  }
}
