package lower

// Tune holds the tile sizes.
var Tune = struct {
	Plain, Wide [5]int
	Base        [2]int
	Attn        [2]int
}{[5]int{4, 1, 2, 4, 2}, [5]int{2, 2, 4, 4, 2}, [2]int{128, 64}, [2]int{4, 2}}
