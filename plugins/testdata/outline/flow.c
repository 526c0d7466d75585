static char *find(char *s, int n) { // want function find+18; definition
  int i = 0; // want simple; block
  while (i < n) { // want loop; block
    if (!s[i]) // want branch; block
      goto fail; // want exit; block
    else
      i++; // want simple; block
  }
  switch (n) { // want branch; block
  case 1: // want case; block+1
    n++; // want simple
  default: // want case; block+1
    break; // want exit
  }
  return s; // want exit; block
fail: // want simple; block+2
  free(s); // want simple
  return 0; // want exit
}

int prototype(int a); // want simple; block

#ifdef FAST // want case; block
void (*handler(int sig))(int) { // want function handler+2; definition
  return 0; // want exit; block
}
#endif
