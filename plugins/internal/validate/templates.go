package validate

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"bugmap/plugins/sdk"
)

func templates(declared sdk.Templates) error {
	expressions := []string{
		declared.ExpectsError, declared.Handler, declared.Uninterpolated, declared.Undefined, declared.ImportLine,
		declared.Missing, declared.EmptyValue, declared.NotInstalled, declared.MissingArgument, declared.FailedImport,
		declared.FaultError,
	}
	for _, expression := range expressions {
		compiled, err := regexp.Compile(expression)
		if expression != "" && (err != nil || compiled.NumSubexp() == 0) {
			return fmt.Errorf("%q, in templates, is not a regular expression with a group", Printable(expression))
		}
	}
	if (declared.And == "") != (declared.Not == "") || (declared.Or == "") != (declared.Not == "") {
		return errors.New(`templates must have all of "and", "or" and "not", or none of them`)
	}
	expressions = slices.Collect(maps.Values(declared.TypedExits))
	for _, idiom := range declared.Idioms {
		if idiom.Find == "" || idiom.Odds <= 0 || idiom.Odds > 1 {
			return errors.New(`an idiom needs "find", and "odds" that are above 0 and at most 1`)
		}
		expressions = append(expressions, idiom.Find, idiom.Signature, idiom.Error)
	}
	for _, explanation := range declared.Explanations {
		if explanation.Says == "" || explanation.Error+explanation.Code == "" {
			return errors.New(`an explanation needs "says", and "error" or "code"`)
		}
		expressions = append(expressions, explanation.Error, explanation.Test, explanation.Code, explanation.After,
			explanation.Definition)
	}
	for _, expression := range expressions {
		_, err := regexp.Compile(expression)
		if err != nil {
			return fmt.Errorf("%q, in templates, is not a regular expression", Printable(expression))
		}
	}
	return nil
}
