package jvm

import (
	"regexp"
	"slices"
	"strings"
)

// patterns are Surefire's: those of -Dtest, or a pom's includes and excludes.
type patterns struct{ included, excluded []pattern }

// A pattern with no method matches them all.
type pattern struct{ class, method *regexp.Regexp }

var defaultIncludes = []string{"**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java"}

// parsePatterns takes lists with commas. A pattern that starts with ! excludes.
func parsePatterns(includes, excludes []string) (p patterns, err error) {
	for i, list := range slices.Concat(includes, excludes) {
		for text := range strings.SplitSeq(list, ",") {
			text, negated := strings.CutPrefix(strings.TrimSpace(text), "!")
			if text == "" {
				continue
			}
			parsed, err := parsePattern(text)
			if err != nil {
				return p, err
			}
			if negated || i >= len(includes) {
				p.excluded = append(p.excluded, parsed)
			} else {
				p.included = append(p.included, parsed)
			}
		}
	}
	return p, nil
}

var wildcards = strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\+`, `|`)

func parsePattern(text string) (p pattern, err error) {
	inner, isRegexp := strings.CutPrefix(text, "%regex[")
	if isRegexp {
		text = strings.TrimSuffix(inner, "]")
	}
	class, method, _ := strings.Cut(text, "#")
	if !isRegexp {
		for _, ending := range []string{".java", ".class", ".*"} {
			class = strings.TrimSuffix(class, ending)
		}
		class = "(?:.*/)?" + wildcards.Replace(regexp.QuoteMeta(strings.ReplaceAll(class, ".", "/")))
		method, _, _ = strings.Cut(method, "[") // the cases of a method run together
		method = wildcards.Replace(regexp.QuoteMeta(method))
	}
	if strings.HasPrefix(text, "#") {
		class = ".*"
	}
	if p.class, err = regexp.Compile(`^(?:` + class + `)(?:\.class)?$`); err == nil && method != "" {
		p.method, err = regexp.Compile(`^(?:` + method + `)$`)
	}
	return p, err
}

// match takes a class's name with slashes. With no method, it reports whether any method might match.
func (p patterns) match(class, method string) bool {
	fits := func(one pattern, whenUnknown bool) bool {
		if !one.class.MatchString(class + ".class") {
			return false
		}
		return one.method == nil || method == "" && whenUnknown || method != "" && one.method.MatchString(method)
	}
	return (len(p.included) == 0 || slices.ContainsFunc(p.included, func(one pattern) bool { return fits(one, true) })) &&
		!slices.ContainsFunc(p.excluded, func(one pattern) bool { return fits(one, false) })
}

func (p patterns) namesMethods() bool {
	return slices.ContainsFunc(
		slices.Concat(p.included, p.excluded),
		func(one pattern) bool { return one.method != nil },
	)
}
