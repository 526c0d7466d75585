package flow // want simple; block

func (s *Stack[T]) Find(goal T) int { // want method Stack.Find+23; definition
	n := 0                   // want simple; block
	for i := 0; i < 9; i++ { // want loop; block
		if v := s.at(i); v == goal { // want branch; block
			return i // want exit; block
		} else if v > goal { // want branch; block
			break // want exit; block
		} else {
			n++ // want simple; block
		}
	}
	less := func(a T) bool { // want simple+2; block+3; lambda less+2
		return a < goal // want exit; block
	}
	switch n { // want branch
	case 1: // want case; block+1
		n-- // want simple
	default: // want case; block+1
		goto done // want exit
	}
	n = 2 // want simple; block
done: // want simple; block+1
	return -1 // want exit
} // The end.

func assembly() // want simple; block
