package exercise

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// assertion is a check in a test, and an edit after which no value that passed it can pass. The edit never changes what
// the tested code is given, as two right answers may differ on other input.
type assertion struct {
	source.Span
	inversion source.Edit
}

// assertions gives those of a known form, in order.
func (t *testText) assertions() (all []assertion) {
	found := slices.Concat(t.assertStatements(), t.assertingCalls(), t.failingBranches())
	slices.SortStableFunc(found, func(a, b assertion) int { return a.Start - b.Start })
	for _, a := range found {
		isNested := len(all) > 0 && all[len(all)-1].Span != a.Span && a.Start < all[len(all)-1].End
		isDeclaration := slices.ContainsFunc(t.outline.Functions, func(f sdk.Function) bool {
			return f.Kind != sdk.Lambda && f.Signature.Start <= a.Start && a.Start < f.Signature.End
		})
		isMacro := strings.HasPrefix(strings.TrimSpace(t.Line(t.LineAt(a.Start))), "#")
		if !isNested && !isDeclaration && !isMacro {
			all = append(all, a)
		}
	}
	return all
}

func assertionsAt(span source.Span, edits []source.Edit) (all []assertion) {
	for _, edit := range edits {
		all = append(all, assertion{span, edit})
	}
	return all
}

var (
	assertKeyword = regexp.MustCompile(`^assert[\s(]`)
	// afterCondition has, for each language in which assert is a statement, what ends its condition.
	afterCondition = map[string]*regexp.Regexp{"python": comma, "java": regexp.MustCompile(`\s:\s|;`)}
)

func (t *testText) assertStatements() (all []assertion) {
	if afterCondition[t.language] == nil {
		return nil
	}
	for _, statement := range t.outline.Statements {
		span := source.Span(statement.Span)
		if !assertKeyword.MatchString(t.code(span)) {
			continue
		}
		parts := t.split(source.Span{Start: span.Start + len("assert"), End: span.End}, afterCondition[t.language])
		if len(parts) > 0 {
			all = append(all, assertionsAt(span, t.inversionsOf(parts[0]))...)
		}
	}
	return all
}

var (
	call         = regexp.MustCompile(`((?:[A-Za-z_]\w*\.)*)([A-Za-z_]\w*)!? ?\(`)
	equalityCall = regexp.MustCompile(
		`^((\w+\.)*assert\w*(Equals?|_equals?|_eq|_allclose)|assertSame|\w*(ASSERT|EXPECT|` +
			`CHECK|REQUIRE)\w*_(EQ|STREQ|NEAR|EQUALS?)(_\w+)?|` +
			`((\w+\.)*assert(\.strict)?|require|t)\.(\w*[eE]qual|is)|(deep)?[sS]trictEqual|deepEqual)$`,
	)
	inequalityCall = regexp.MustCompile(`[nN]ot[A-Z_]|Less|Greater|NOT_`)
	truthCall      = regexp.MustCompile(
		`^(assert|ok|(\w+\.)*(assert\.ok|assertTrue)|(assert|require)\.True|t\.(ok|true)|` +
			`(\w+_)?(ASSERT|EXPECT|CHECK|REQUIRE|VERIFY)(_TRUE)?)$`,
	)
	falsehoodCall = regexp.MustCompile(`^((\w+\.)*assertFalse|(assert|require)\.False|t\.false|\w+_FALSE)$`)
	toleranceCall = regexp.MustCompile(`Almost|almost|NEAR|close`)
	// assertingOwner is what stands before a name that is common outside assertions too.
	assertingOwner = regexp.MustCompile(`^(\w+\.)*(assert|require)\.$`)
)

// opposites has pairs of assertions that cannot both hold.
var opposites = pairs(
	`assertEqual assertNotEqual assertEquals assertNotEquals assertSame assertNotSame assertNull assertNotNull
	assertIn assertNotIn assertIs assertIsNot assertIsNone assertIsNotNone assertIsInstance assertNotIsInstance
	assertRegex assertNotRegex
	assertLess assertGreaterEqual assertGreater assertLessEqual assert_eq assert_ne
	EXPECT_EQ EXPECT_NE EXPECT_LT EXPECT_GE EXPECT_GT EXPECT_LE EXPECT_STREQ EXPECT_STRNE
	ASSERT_EQ ASSERT_NE ASSERT_LT ASSERT_GE ASSERT_GT ASSERT_LE ASSERT_STREQ ASSERT_STRNE CHECK_EQ CHECK_NE REQUIRE_EQ REQUIRE_NE
	.equal .notEqual .strictEqual .notStrictEqual .deepEqual .notDeepEqual .deepStrictEqual .notDeepStrictEqual .match .doesNotMatch
	.Equal .NotEqual .Nil .NotNil .Error .NoError .Contains .NotContains .Empty .NotEmpty`,
)

func pairs(list string) map[string]string {
	other := map[string]string{}
	for pair := range slices.Chunk(strings.Fields(list), 2) {
		other[pair[0]] = pair[1]
		other[pair[1]] = pair[0]
	}
	return other
}

// neverRaised has, for each assertion of an error, a first argument with which it fails.
var neverRaised = map[string]string{
	"pytest.raises": "GeneratorExit", "self.assertRaises": "GeneratorExit", "self.assertRaisesRegex": "GeneratorExit",
	"assert.throws": "() => {}", "assert.rejects": "async () => {}",
}

func (t *testText) assertingCalls() (all []assertion) {
	for _, at := range call.FindAllStringSubmatchIndex(t.bare, -1) {
		owner := t.bare[at[2]:at[3]]
		name := source.Span{Start: at[4], End: at[5]}
		fullName := owner + t.code(name)
		isStatement := fullName == "assert" && afterCondition[t.language] != nil
		if isStatement || at[0] > 0 && t.bare[at[0]-1] == '.' {
			continue
		}
		inner := t.inside(at[1] - 1)
		whole := source.Span{Start: at[0], End: inner.End + 1}
		if fullName == "expect" || t.code(name) == "assertThat" {
			all = append(all, t.matcherAfter(whole)...)
			continue
		}
		edits := t.inversionsOfCall(fullName, inner)
		opposite := opposites[t.code(name)]
		if assertingOwner.MatchString(owner) {
			opposite = strings.TrimPrefix(opposites["."+t.code(name)], ".")
		}
		if len(edits) == 0 && opposite != "" {
			edits = []source.Edit{{Span: name, Replacement: opposite}}
		}
		all = append(all, assertionsAt(whole, edits)...)
	}
	return all
}

// inversionsOfCall changes the arguments of an assertion, and so still calls what a submission may have replaced.
func (t *testText) inversionsOfCall(name string, inner source.Span) []source.Edit {
	isEquality := equalityCall.MatchString(name) && !inequalityCall.MatchString(name)
	if !isEquality && !truthCall.MatchString(name) && !falsehoodCall.MatchString(name) && neverRaised[name] == "" {
		return nil
	}
	arguments := t.split(inner, comma)
	if len(arguments) < 1 {
		return nil
	}
	// Go's take the test first, and JUnit 4's may take a message.
	isString := func(span source.Span) bool { return strings.HasPrefix(t.code(span), `"`) }
	hasMessage := t.language == "java" && isString(arguments[0]) && !isString(arguments[len(arguments)-1]) &&
		(!isEquality || len(arguments) > 2)
	if len(arguments) > 1 && (t.language == "go" || hasMessage) {
		arguments = arguments[1:]
	}
	switch {
	case neverRaised[name] != "":
		return []source.Edit{{Span: arguments[0], Replacement: neverRaised[name]}}
	case truthCall.MatchString(name):
		return t.inversionsOf(arguments[0])
	case falsehoodCall.MatchString(name):
		return []source.Edit{t.negated(arguments[0])}
	case len(arguments) < 2:
		return nil
	}
	hasTolerance := toleranceCall.MatchString(name) || t.language == "java" && len(arguments) > 2
	actual := arguments[0]
	expected := arguments[1]
	if t.language == "java" || t.language == "go" {
		actual = arguments[1]
		expected = arguments[0]
	}
	edits := t.otherExpected(actual, expected, hasTolerance)
	if len(edits) == 0 && t.language == "java" && strings.HasSuffix(name, "assertEquals") && !hasTolerance {
		// JUnit asks the expected value whether the two are equal.
		return []source.Edit{{Span: actual, Replacement: "new Object()"}}
	}
	return edits
}

var (
	equalityMatcher = regexp.MustCompile(
		`^(\s*\.resolves)?\s*\.(toBe|toEqual|toStrictEqual|isEqualTo|to(\.deep|\.be)?\.(equal|eql))\(`,
	)
	jestMatcher     = regexp.MustCompile(`^(?:\s*\.(?:resolves|rejects))?\s*(\.not|)\s*\.to([A-Z]\w*)\(`)
	truthMatcher    = regexp.MustCompile(`^\s*\.(is(?:True|False|Null|NotNull|Empty|NotEmpty))\(`)
	oppositeMatcher = pairs("isTrue isFalse isNull isNotNull isEmpty isNotEmpty")
)

// matcherAfter reads what follows expect(actual) or assertThat(actual).
func (t *testText) matcherAfter(subject source.Span) []assertion {
	rest := t.bare[min(subject.End, len(t.bare)):]
	whole := func(matchEnd int) source.Span {
		return source.Span{Start: subject.Start, End: t.inside(subject.End+matchEnd-1).End + 1}
	}
	if at := equalityMatcher.FindStringIndex(rest); at != nil {
		arguments := t.split(t.inside(subject.End+at[1]-1), comma)
		if len(arguments) == 0 {
			return nil
		}
		return assertionsAt(whole(at[1]), t.otherValue(arguments[0], false))
	}
	if at := jestMatcher.FindStringSubmatchIndex(rest); at != nil && !strings.Contains(rest[at[4]:at[5]], "Snapshot") {
		toggle := source.Edit{Span: source.Span{Start: subject.End + at[2], End: subject.End + at[3]}}
		if toggle.Len() == 0 {
			toggle.Replacement = ".not"
		}
		return []assertion{{whole(at[1]), toggle}}
	}
	if at := truthMatcher.FindStringSubmatchIndex(rest); at != nil {
		name := source.Span{Start: subject.End + at[2], End: subject.End + at[3]}
		return []assertion{{whole(at[1]), source.Edit{Span: name, Replacement: oppositeMatcher[t.code(name)]}}}
	}
	return nil
}

var (
	ifKeyword = regexp.MustCompile(`\bif[ (]`)
	// failure matches a statement that fails a test.
	failure = regexp.MustCompile(
		`\b[tb]b?\.(Error|Fatal|Fail)\w*\(|\b(fail|FAIL|abort)\(|\bexit\((1|EXIT_FAILURE)\)|AssertionError|` +
			`\breturn (1|EXIT_FAILURE);|\+\+fail|\bfail\w*(\+\+| \+= 1)`,
	)
	blockStart = regexp.MustCompile(`\{\s`)
	semicolon  = regexp.MustCompile(`;`)
	lineColon  = regexp.MustCompile(`:\s*\n`)
)

// failingBranches finds each if whose own block fails the test.
func (t *testText) failingBranches() (all []assertion) {
	for _, at := range ifKeyword.FindAllStringIndex(t.bare, -1) {
		condition, block := t.branchAt(at[1] - 1)
		if condition.Len() > 0 && failure.MatchString(t.code(block)) && !ifKeyword.MatchString(t.code(block)) {
			all = append(all, assertion{source.Span{Start: at[0], End: block.End}, t.negated(condition)})
		}
	}
	return all
}

// branchAt reads what follows the keyword if. Its spans are empty for a form that it does not know.
func (t *testText) branchAt(start int) (condition, block source.Span) {
	line := t.LineAt(start)
	rest := source.Span{Start: start, End: t.LineSpan(line).End}
	switch t.language {
	case "python":
		colons := t.outermost(rest, lineColon)
		if len(colons) == 0 || line == t.LineCount() {
			return condition, block
		}
		return t.trimmed(source.Span{Start: start, End: colons[0].Start}), t.LineSpan(line + 1)
	case "go", "rust":
		braces := blockStart.FindAllStringIndex(t.code(rest), 1)
		if len(braces) == 0 {
			return condition, block
		}
		parts := t.split(source.Span{Start: start, End: start + braces[0][0]}, semicolon)
		if len(parts) == 0 || t.inside(start+braces[0][0]).Len() == 0 || strings.HasPrefix(t.code(parts[0]), "let ") {
			return condition, block
		}
		return parts[len(parts)-1], t.inside(start + braces[0][0])
	}
	skipSpace := func(from int) int { return len(t.bare) - len(strings.TrimLeft(t.bare[from:], source.Whitespace)) }
	open := skipSpace(start)
	if !strings.HasPrefix(t.bare[open:], "(") {
		return condition, block
	}
	condition = t.inside(open)
	next := skipSpace(min(condition.End+1, len(t.bare)))
	if strings.HasPrefix(t.bare[next:], "{") {
		return condition, t.inside(next)
	}
	return condition, source.Span{Start: next, End: next + strings.IndexAny(t.bare[next:], ";\n") + 1}
}
