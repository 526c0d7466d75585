package diagnose

import (
	"math"

	"bugmap/plugins/sdk"
)

// The signs of a line. Its log-odds are their weighted sum, and its blame is its share of all lines' odds.
const (
	readerLine     = iota // the log of its heat, against the mean of its function's suspects
	readerFunction        // the log of its function's suspicion
	functionSize          // the log of how many suspects its function has
	header                // it is part of a function's signature
	outside               // it is in no function

	spectrumScore      // the log of the formula's score, against the best line's
	spectrumOfFunction // the same, of its function's best line
	spectrumBest       // no line has a better score
	failingShare       // the share of the failing tests that ran it
	neverPassing       // no passing test ran it, though some were run

	frameOfLine     // 1 over its place in a stack trace
	frameOfFunction // the same, of its function

	namedFunction  // the share of its function's words that are in a failing test's name
	namedFile      // the same, of its file and the test's
	calledByTest   // a failing test's code names its function
	echoOfLine     // the log of how many rare words it shares with the failing tests' code and messages
	echoOfFunction // the same, of its function

	editHelps       // the most that one of its edits helps
	editHelpsSafely // the same, of edits that break nothing
	editHelpsNearby // the most that an edit of its function helps
	editsMove       // the share of its edits that change how a failing test ends
	editsInert      // the log of how many were tried, if none did
	editsSpent      // the log of how many were tried
	editPasses      // one of its edits passes every test
	editIsLikely    // the log of the odds of those edits, against a typical fix's

	changed      // it differs from the passing commit
	revertPasses // reverting it passes the failing tests, less the more lines that reverts

	signCount
)

// Signs holds a number for each sign.
type Signs [signCount]float64

// Witness is a group of signs that the user is told of as one.
type Witness struct {
	Name string
	// First and Last are the indexes of its signs.
	First, Last int
}

// Witnesses lists them all.
var Witnesses = []Witness{
	{"model", readerLine, outside}, {"spectrum", spectrumScore, neverPassing}, {"trace", frameOfLine, frameOfFunction},
	{"names", namedFunction, echoOfFunction}, {"edits", editHelps, editIsLikely}, {"changes", changed, revertPasses},
}

// Weigh gives the log-odds that a witness adds to a line.
func (w Witness) Weigh(signs *Signs) (sum float64) {
	for i := w.First; i <= w.Last; i++ {
		sum += Weights[i] * signs[i]
	}
	return sum
}

// LogOdds is the sum over all witnesses.
func (s *Signs) LogOdds() float64 { return Witness{Last: signCount - 1}.Weigh(s) }

func flag(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func inverse(place int) float64 { return flag(place > 0) / float64(max(place, 1)) }

// group is what the suspects of a function have in common.
type group struct{ size, heat, help, spectrum float64 }

// weigh sets every suspect's signs, blame and promise from the evidence so far.
func (c *Case) weigh() {
	groups, bestSpectrum := map[function]*group{}, 0.0
	for _, s := range c.suspects {
		if groups[s.function()] == nil {
			groups[s.function()] = &group{}
		}
		g := groups[s.function()]
		c.weighEdits(s)
		g.size, g.heat, g.help = g.size+1, g.heat+s.heat(), max(g.help, s.signs[editHelps])
		g.spectrum = max(g.spectrum, c.Formula.Score(c.countsOf(s)))
		bestSpectrum = max(bestSpectrum, g.spectrum)
	}
	var blames, promises float64
	for _, s := range c.suspects {
		signs, g, score := &s.signs, groups[s.function()], c.Formula.Score(c.countsOf(s))
		signs[readerLine], signs[functionSize] = math.Log(0.02+s.heat()*g.size/g.heat), math.Log(g.size)
		if s.read != nil && s.read.Suspicion > 0 {
			signs[readerFunction] = min(max(math.Log(s.read.Suspicion), -3), 3)
		}
		signs[header], signs[outside] = flag(s.isHeader()), flag(s.function().index < 0)
		signs[spectrumScore], signs[spectrumBest] = math.Log(0.05+score/max(bestSpectrum, 1e-9)), flag(score == bestSpectrum)
		signs[spectrumOfFunction] = math.Log(0.05 + g.spectrum/max(bestSpectrum, 1e-9))
		signs[failingShare] = float64(s.failing) / float64(max(len(c.failing), 1))
		signs[neverPassing] = flag(len(c.passing) > 0 && s.passing == 0 && s.failing > 0)
		signs[frameOfLine], signs[frameOfFunction] = inverse(s.frame), inverse(s.frameOfFunction)
		signs[editHelpsNearby], signs[changed] = g.help, flag(s.changed)

		s.blame = math.Exp(signs.LogOdds() + s.doubt)
		s.promise = s.blame / math.Exp(Witness{First: editsSpent, Last: editIsLikely}.Weigh(signs)+Weights[revertPasses]*signs[revertPasses])
		blames, promises = blames+s.blame, promises+s.promise
	}
	for _, s := range c.suspects {
		s.blame, s.promise = s.blame/blames, s.promise/promises
	}
}

func (c *Case) weighEdits(s *suspect) {
	const typicalOdds = 0.02
	signs, odds := &s.signs, 0.0
	clear(signs[editHelps : editIsLikely+1])
	signs[revertPasses] = 0
	for _, a := range s.helpful {
		if a.Kind == Revert {
			// Taking a change back may well undo what other tests ask for.
			signs[revertPasses] = max(signs[revertPasses], float64(a.Fixed)/float64(len(c.failing))/math.Sqrt(math.Sqrt(float64(len(a.lines)))))
			continue
		}
		signs[editHelps] = max(signs[editHelps], c.helpOf(a))
		signs[editHelpsSafely] = max(signs[editHelpsSafely], c.helpOf(a)*flag(a.Broke == 0))
		odds += a.weight() * flag(c.Passes(a))
	}
	if odds > 0 {
		signs[editPasses], signs[editIsLikely] = 1, min(max(math.Log(odds/typicalOdds), -4), 4)
	}
	signs[editsMove], signs[editsSpent] = float64(s.moved+1)/float64(s.tried+2)-0.5, math.Log1p(float64(s.tried))
	signs[editsInert] = signs[editsSpent] * flag(s.moved == 0)
}

// heat is the reader's or, until it has read the line, the line's length, which is most of what it would say.
func (s *suspect) heat() float64 {
	if s.read != nil {
		return s.read.Score/max(1-s.read.Score, 1e-9) + 1e-12
	}
	return 1e-3 * float64(min(len(s.file.code[s.line]), 100))
}

func (s *suspect) isHeader() bool {
	statement := s.file.statements[s.line]
	return statement >= 0 && s.file.outline.Statements[statement].Kind == sdk.Definition
}
