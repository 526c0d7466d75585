int wrong(int a) { // want function wrong+3; definition
  a = a + ; // want simple; block+1; error
  return a; // want exit
}

int right(int a) { // want function right+2; definition
  return a; // want exit; block
}
