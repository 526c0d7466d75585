package score

// Part is a function, or a stretch of code outside functions: the lines that compete for one finding.
type Part struct {
	// Lines are its scored lines, in order.
	Lines      []int
	IsFunction bool
	// IsTest says that the language's plugin marks all its lines as test code.
	IsTest bool
	// Sprawl is how many lines the statement around a typical line has. It is near 1 in logic, and high in a table.
	Sprawl float64
}

// Role marks code that an audit is seldom about. It is empty for the rest.
type Role string

// The roles.
const (
	Test      Role = "test"
	Generated Role = "generated"
	Vendored  Role = "vendored"
)

// ProjectWeight is what the project says of a function, beyond what the model read in it.
type ProjectWeight struct {
	// Weight multiplies the heat of all its lines.
	Weight float64 `json:"weight"`
	// Churn is how many commits changed the code around a typical line of it.
	Churn float64 `json:"churn,omitempty"`
	Role  Role    `json:"role,omitempty"`
	// Why is what the signals say of it, if anything.
	Why string `json:"why,omitempty"`
}

// Heat is the odds of a line's score.
func (l Line) Heat() float64 { return l.Score / max(1-l.Score, 1e-9) }

// Scale multiplies the heat behind a line's score.
func (l *Line) Scale(weight float64) {
	l.Score = round(weight*l.Score/(weight*l.Score+1-l.Score), 1e8)
}
